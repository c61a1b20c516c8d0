# docker build -f deploy/Dockerfile -t newsloom:cpu .
# docker build -f deploy/Dockerfile -t newsloom:cuda --build-arg DEVICE=cuda .
ARG DEVICE=cpu

FROM python:3.11-slim-bookworm AS base
# tini collects the children of a worker that was killed.
RUN apt-get update \
    && apt-get install -y --no-install-recommends tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /var/lib/newsloom newsloom \
    && install -d -o newsloom -g newsloom -m 700 /var/lib/newsloom /var/cache/newsloom
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
WORKDIR /src
COPY requirements.txt .

FROM base AS cpu
RUN pip install --no-deps --index-url https://download.pytorch.org/whl/cpu -c requirements.txt torch

# The usual build of torch brings the CUDA libraries. The host gives the driver and nvidia-smi.
FROM base AS cuda
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility

FROM ${DEVICE}
RUN pip install -r requirements.txt
COPY . .
RUN pip install --no-deps .

ENV NEWSLOOM_HOME=/var/lib/newsloom \
    NEWSLOOM_CACHE=/var/cache/newsloom \
    HF_HOME=/var/cache/newsloom/huggingface
USER 10001:10001
WORKDIR /var/lib/newsloom
# Downloads and prepares the encoders of both languages, so that a new container need not.
RUN NEWSLOOM_HOME=/tmp/first-run newsloom summarize /src/examples && rm -r /tmp/first-run

VOLUME /var/lib/newsloom
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=20s --start-period=60s CMD ["newsloom", "health"]
ENTRYPOINT ["tini", "--", "newsloom"]
CMD ["up", "--host", "0.0.0.0"]
