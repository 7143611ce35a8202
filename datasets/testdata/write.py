"""Write the files that the readers are tested on, with the programs that users have.

Run it in this folder. It needs numpy, scipy, pandas, openpyxl and pyarrow.
"""

import datetime as dt
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from scipy import sparse

X = np.array([[1.5, -2], [2500.25, 4], [0.125, 6], [7, 8]])
KINDS = ["rosé", "red", "rosé", "red"]
WINES = pd.DataFrame({"size": X[:, 0], "age": X[:, 1].astype(int), "kind": KINDS})
WHEN = dt.datetime(2024, 2, 29, 18, 0, 0)


def workbooks() -> None:
    """Write a plain workbook, and one as a person keeps it."""
    WINES.to_excel("wines.xlsx")
    levels = pd.MultiIndex.from_tuples([(10, 1), (10, 2), (20, 1)], names=["a", "b"])
    pd.DataFrame({"y": KINDS[:3]}, levels).to_excel("merged.xlsx")
    for name, from_1904 in [("kept.xlsx", False), ("kept1904.xlsx", True)]:
        book = openpyxl.Workbook()
        if from_1904:
            book.epoch = CALENDAR_MAC_1904
        book.worksheets[0].title = "Read me"
        book.worksheets[0].append(["The data is on the next sheet."])
        sheet = book.create_sheet("Sales")
        sheet.append(["Sales, by day"])
        sheet.append([])
        sheet.append(["day", "when", "at", "share", "price", "sold", "code", "note"])
        sheet.append([WHEN.date(), WHEN, WHEN.time(), 0.07, 1 / 3, True, "007", "a\nb"])
        sheet.append([dt.date(1970, 1, 2), WHEN, dt.time(0), 1, None, False, "7a", "c"])
        for row in (4, 5):
            sheet.cell(row, 1).number_format = "dd/mm/yy"
            sheet.cell(row, 4).number_format = "0%"
            sheet.cell(row, 5).number_format = '"$"#,##0.00" a day"'
        book.save(name)
    book = openpyxl.Workbook()
    book.worksheets[0]["A1"] = 1
    book.worksheets[0]["XFD1048576"] = 2
    book.save("stray.xlsx")


def parquet() -> None:
    """Write the table in each compression, and a column of each type."""
    for codec in ["snappy", "zstd", "gzip"]:
        indexed = WINES.set_axis([7, 3, 9, 1])
        indexed.to_parquet(
            f"wines.{codec}.parquet", compression=codec, row_group_size=3
        )
    columns = {
        "day": pa.array([WHEN.date(), dt.date(1969, 12, 31)]),
        "when": pa.array([WHEN, None], pa.timestamp("us", "Europe/Paris")),
        "at": pa.array([WHEN.time(), dt.time(0, 30)]),
        "price": pa.array([Decimal("12.50"), Decimal("-0.07")], pa.decimal128(20, 2)),
        "count": pa.array([4_000_000_000, 1], pa.uint32()),
        "single": pa.array([0.1, float("nan")], pa.float32()),
        "half": pa.array(np.array([0.5, -2], np.float16)),
        "sold": pa.array([True, False]),
        "size": pa.array([{"width": 3}, {"width": -4}]),
        "tags": pa.array([[1, 2], []]),
        "land": pa.array(["NA", "two\nlines"]).dictionary_encode(),
    }
    pq.write_table(pa.table(columns), "types.parquet")
    waits = pd.DataFrame({"wait": pd.to_timedelta([90], "s"), "y": [1]})
    waits.to_parquet("waits.parquet")
    spark = pa.table({"when": [WHEN], "y": [1]})
    pq.write_table(spark, "spark.parquet", use_deprecated_int96_timestamps=True)


def arrays() -> None:
    """Write arrays in each order and of several types."""
    np.save("x.npy", X)
    np.save("x.fortran.npy", np.asfortranarray(X))
    np.save("x.big.npy", X.astype(">f4"))
    np.save("half.npy", np.array([0.5, 2.0**-24], np.float16))
    images = np.arange(12, dtype=np.uint8).reshape(2, 2, 3)
    np.save("images.npy", np.asfortranarray(images))
    np.save("objects.npy", np.array([{"a": 1}]))
    np.savez("wines.npz", X=X, y=KINDS)
    np.savez_compressed("unnamed.npz", KINDS, X)
    np.savez("split.npz", x_train=X, y_train=KINDS, x_test=X[:1], y_test=KINDS[:1])
    sparse.save_npz("scipy.npz", sparse.csr_matrix(X))


if __name__ == "__main__":
    workbooks()
    parquet()
    arrays()
