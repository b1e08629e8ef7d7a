# One image for the web server and for every worker. PyTorch's wheel brings CUDA with it.
FROM python:3.11-slim-bookworm

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore

# The largest dependency has a layer of its own, which a change to the code leaves alone.
COPY constraints.txt /tmp/constraints.txt
RUN pip install -c /tmp/constraints.txt torch

COPY . /tmp/source
RUN pip install -c /tmp/constraints.txt "/tmp/source[oidc,parquet,s3]" && rm -r /tmp/source

RUN useradd --uid 10001 --create-home lockhorn && install -d -o lockhorn -g lockhorn -m 700 /data
USER 10001
WORKDIR /data
ENV LOCKHORN_DATA=/data HF_HOME=/data/huggingface
VOLUME /data

EXPOSE 8000
CMD ["lockhorn", "serve", "--host", "0.0.0.0"]
