# One image for every service: the arguments are those of the antiphon command. See docs/deployment.md.
#
#   docker build -t antiphon:cpu .
#   docker build -t antiphon:gpu --target gpu .

# The archive is the same for every processor, so it is built on the builder's own.
FROM --platform=$BUILDPLATFORM maven:3.9-eclipse-temurin-25 AS archive
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    ./antiphon package /dist \
    && mkdir /release \
    && tar -xzf /dist/antiphon-*.tar.gz --strip-components=1 -C /release

# NVRTC and cuBLASLt alone, from NVIDIA's own packages. The container runtime brings the driver.
FROM python:3.13-slim AS cuda
WORKDIR /wheels
RUN pip install --no-cache-dir --no-deps --only-binary :all: --target . \
        nvidia-cuda-nvrtc==13.0.88 nvidia-cublas==13.0.2.14 \
    && mkdir /cuda \
    && cp nvidia/cu13/lib/libnvrtc.so.* nvidia/cu13/lib/libnvrtc-builtins.so.* nvidia/cu13/lib/libcublasLt.so.* /cuda \
    && cp nvidia_cuda_nvrtc-*/licenses/License.txt /cuda/nvrtc-license.txt \
    && cp nvidia_cublas-*/licenses/License.txt /cuda/cublas-license.txt

FROM eclipse-temurin:25-jdk-noble AS runtime
# curl is for health checks. A new volume takes the owner of /models.
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl espeak-ng ffmpeg \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 antiphon \
    && useradd --no-log-init --uid 10001 --gid 10001 --home-dir /tmp --no-create-home antiphon \
    && install -d -o 10001 -g 10001 /models \
    && ln -s /opt/antiphon/antiphon /usr/local/bin/antiphon
COPY --from=archive /release /opt/antiphon
# Only pull writes anywhere but /tmp. Native libraries are unpacked there, so it must allow execution.
ENV HF_HUB_CACHE=/models
ENV XDG_CACHE_HOME=/tmp/cache
USER 10001:10001
WORKDIR /tmp
EXPOSE 8080
ENTRYPOINT ["antiphon"]
CMD ["serve", "--host", "0.0.0.0"]

FROM runtime AS gpu
COPY --from=cuda /cuda /opt/cuda
ENV ANTIPHON_CUDA_LIBS=/opt/cuda
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility

# The last stage is the default.
FROM runtime AS cpu
