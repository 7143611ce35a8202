package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/x448/float16"

	"github.com/kernelbook/kernelbook/internal/formats"
)

const secondsPerDay = 24 * 60 * 60

// spellerOf returns the function that writes a column's values as a CSV file would have them.
func spellerOf(column *parquet.Column, stored format.SchemaElement, options formats.Options) func(parquet.Value) string {
	if column.MaxRepetitionLevel() > 0 {
		return func(parquet.Value) string { return "(a list)" }
	}
	// parquet-go makes a logical type of an older file's annotation, but drops that of half precision.
	logical := stored.LogicalType.Value
	if annotation := column.Type().LogicalType(); annotation != nil {
		logical = annotation.Value
	}
	switch t := logical.(type) {
	case *format.DateType:
		return func(v parquet.Value) string {
			return time.Unix(integer(v)*secondsPerDay, 0).UTC().Format(time.DateOnly)
		}
	case *format.TimestampType:
		return func(v parquet.Value) string { return instant(v, t.Unit).Format(time.RFC3339Nano) }
	case *format.TimeType:
		return func(v parquet.Value) string { return instant(v, t.Unit).Format("15:04:05.999999999") }
	case *format.DecimalType:
		return func(v parquet.Value) string { return options.Number(decimal(v, t.Scale)) }
	case *format.Float16Type:
		return func(v parquet.Value) string {
			return options.Number(float64(float16.Frombits(binary.LittleEndian.Uint16(v.ByteArray())).Float32()))
		}
	case *format.UUIDType:
		return func(v parquet.Value) string { return hex.EncodeToString(v.ByteArray()) }
	case *format.IntType:
		if !t.IsSigned {
			return spellUnsigned
		}
	}
	return func(v parquet.Value) string { return spellPhysical(v, options) }
}

// spellPhysical writes a value that means just what it stores.
func spellPhysical(v parquet.Value, options formats.Options) string {
	switch v.Kind() {
	case parquet.Boolean:
		return strings.ToUpper(strconv.FormatBool(v.Boolean()))
	case parquet.Int32, parquet.Int64:
		return strconv.FormatInt(integer(v), 10)
	case parquet.Float:
		return options.Number(float64(v.Float()))
	case parquet.Double:
		return options.Number(v.Double())
	case parquet.Int96: // Spark's timestamp: the nanoseconds since midnight, and then the Julian day
		const julianDayOf1970 = 2440588
		words := v.Int96()
		days := int64(words[2]) - julianDayOf1970
		nanoseconds := int64(words[1])<<32 | int64(words[0])
		return time.Unix(days*secondsPerDay, nanoseconds).UTC().Format(time.RFC3339Nano)
	}
	text := string(v.ByteArray())
	if strings.Contains(text, "\x00") || !utf8.ValidString(text) {
		return "(binary data)"
	}
	return text
}

func integer(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func spellUnsigned(v parquet.Value) string {
	if v.Kind() == parquet.Int32 {
		return strconv.FormatUint(uint64(v.Uint32()), 10)
	}
	return strconv.FormatUint(v.Uint64(), 10)
}

// instant returns the time that lies v units after the start of 1970.
func instant(v parquet.Value, unit format.TimeUnit) time.Time {
	tick := unit.Value.Duration()
	perSecond := int64(time.Second / tick)
	return time.Unix(integer(v)/perSecond, integer(v)%perSecond*int64(tick)).UTC()
}

// decimal returns v × 10⁻ˢᶜᵃˡᵉ, where v is an integer or the big-endian two's complement of one.
func decimal(v parquet.Value, scale int32) float64 {
	digits := new(big.Int)
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		digits.SetInt64(integer(v))
	} else {
		stored := v.ByteArray()
		digits.SetBytes(stored)
		if len(stored) > 0 && stored[0] >= 0x80 {
			digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(stored))))
		}
	}
	number, _ := strconv.ParseFloat(digits.String()+"e"+strconv.Itoa(int(-scale)), 64) // too large is infinite
	return number
}
