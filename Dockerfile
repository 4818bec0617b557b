# Any image with Python 3.11 to 3.13 and useradd will do.
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS wheel
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY app app
COPY models models
COPY workers workers
RUN pip wheel --no-cache-dir --no-deps --wheel-dir /wheel .

FROM ${BASE} AS base
ENV WORDBRIDGE_HOME=/store HF_HOME=/store/model-cache PYTHONUNBUFFERED=1
RUN useradd --uid 10001 --create-home wordbridge && install -d -o wordbridge /store
WORKDIR /install
COPY constraints.txt requirements/api.txt requirements/worker.txt ./
COPY --from=wheel /wheel/*.whl ./
ENTRYPOINT ["wordbridge"]

# The wheel depends on torch and faiss-cpu, so each target installs it without its dependencies.
# PyPI's torch brings CUDA 13, so torch comes first, from the index of the build that is wanted.
FROM base AS worker
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN pip install --no-cache-dir --constraint constraints.txt --no-deps --index-url "${TORCH_INDEX}" torch \
    && pip install --no-cache-dir --constraint constraints.txt --requirement worker.txt faiss-cpu \
    && pip install --no-cache-dir --no-deps ./*.whl
USER 10001
CMD ["worker"]

# CUDA 12.9, which faiss-gpu is built for. This index seems to end at torch 2.13, which constraints.txt pins.
FROM base AS gpu-worker
ARG TORCH_INDEX=https://download.pytorch.org/whl/cu129
RUN pip install --no-cache-dir --constraint constraints.txt --no-deps --index-url "${TORCH_INDEX}" torch \
    && pip install --no-cache-dir --constraint constraints.txt --requirement worker.txt faiss-gpu \
    && pip install --no-cache-dir --no-deps ./*.whl
USER 10001
CMD ["worker"]

FROM base AS api
RUN pip install --no-cache-dir --constraint constraints.txt --requirement api.txt faiss-cpu \
    && pip install --no-cache-dir --no-deps ./*.whl
USER 10001
EXPOSE 8000
CMD ["serve", "--host", "0.0.0.0"]
