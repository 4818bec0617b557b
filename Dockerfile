# Any Debian or Ubuntu image with Python 3.11 to 3.13 will do.
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS wheel
WORKDIR /source
COPY pyproject.toml README.md LICENSE NOTICE.md ./
COPY app app
COPY models models
COPY workers workers
RUN pip wheel --no-cache-dir --no-deps --wheel-dir /wheel .

# pycld2 has no wheel for Linux on arm64. There the first pip fails, and the second compiles it.
# This is a stage of its own, so that no image holds the compiler.
FROM ${BASE} AS pycld2
WORKDIR /wheel
COPY constraints.txt ./
RUN pip wheel --no-cache-dir --constraint constraints.txt --only-binary pycld2 pycld2 \
    || (apt-get update && apt-get install --yes --no-install-recommends g++ \
        && pip wheel --no-cache-dir --constraint constraints.txt pycld2)

FROM ${BASE} AS base
ENV WORDBRIDGE_HOME=/store HF_HOME=/store/model-cache PYTHONUNBUFFERED=1
RUN useradd --uid 10001 --create-home wordbridge && install -d -o wordbridge /store
WORKDIR /install
COPY constraints.txt requirements/api.txt requirements/worker.txt ./
COPY --from=pycld2 /wheel/*.whl ./
RUN pip install --no-cache-dir --constraint constraints.txt --requirement api.txt ./pycld2-*.whl
ENTRYPOINT ["wordbridge"]

# The wheel depends on torch and faiss-cpu, so each target installs it without its dependencies.
# It comes last, so that a change in the source does not install the libraries again.
# PyPI's torch brings CUDA 13, so torch comes first, from the index of the build that is wanted.
FROM base AS worker
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN pip install --no-cache-dir --constraint constraints.txt --no-deps --index-url "${TORCH_INDEX}" torch \
    && pip install --no-cache-dir --constraint constraints.txt --requirement worker.txt faiss-cpu
COPY --from=wheel /wheel/*.whl ./
RUN pip install --no-cache-dir --no-deps ./wordbridge-*.whl
USER 10001
WORKDIR /home/wordbridge
CMD ["worker"]

# CUDA 12.9, which faiss-gpu is built for. This index seems to end at torch 2.13, which constraints.txt pins.
FROM base AS gpu-worker
ARG TORCH_INDEX=https://download.pytorch.org/whl/cu129
RUN pip install --no-cache-dir --constraint constraints.txt --no-deps --index-url "${TORCH_INDEX}" torch \
    && pip install --no-cache-dir --constraint constraints.txt --requirement worker.txt faiss-gpu
COPY --from=wheel /wheel/*.whl ./
RUN pip install --no-cache-dir --no-deps ./wordbridge-*.whl
USER 10001
WORKDIR /home/wordbridge
CMD ["worker"]

FROM base AS api
RUN pip install --no-cache-dir --constraint constraints.txt faiss-cpu
COPY --from=wheel /wheel/*.whl ./
RUN pip install --no-cache-dir --no-deps ./wordbridge-*.whl
USER 10001
WORKDIR /home/wordbridge
EXPOSE 8000
CMD ["serve", "--host", "0.0.0.0"]
