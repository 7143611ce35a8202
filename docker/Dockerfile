# JupyterLab with Kernelbook, set up by the same launcher as anywhere else.
# BASE is any Debian image that has Go 1.26 on its PATH.
ARG BASE=docker.io/library/golang:1.26.8-bookworm
FROM ${BASE}

RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates python3-venv npm chromium fonts-dejavu-core fonts-liberation \
 && rm -rf /var/lib/apt/lists/*

# Give your own ids, so that the files in the mounted folder are yours.
ARG UID=1000
ARG GID=1000
RUN groupadd --non-unique --gid ${GID} reader \
 && useradd --non-unique --create-home --uid ${UID} --gid ${GID} reader \
 && install -d -o ${UID} -g ${GID} /work
USER reader
ENV HOME=/home/reader GOPATH=/home/reader/go PATH=/home/reader/go/bin:${PATH}

# "install" builds the kernel's tools, and "handouts" installs the rest and checks the whole.
COPY --chown=${UID}:${GID} . /home/reader/source
RUN cd /home/reader/source \
 && go install -buildvcs=false ./cmd/kernelbook \
 && kernelbook install \
 && kernelbook handouts -no-pdf /tmp/handouts notebooks/tour.ipynb \
 && rm -r /tmp/handouts

# Chromium's sandbox needs user namespaces, which Docker denies to a container by default.
# Without this setting, "kernelbook handouts" could not print PDFs.
ENV KERNELBOOK_NO_SANDBOX=1

WORKDIR /work
EXPOSE 8888
CMD ["kernelbook", "lab", "-ip", "0.0.0.0", "-port", "8888", "-no-browser"]
