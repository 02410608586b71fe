# The image of every part. From the repository's root:
#   docker build -f infra/Dockerfile -t video-annotator:0.1.0 .
#   docker build -f infra/Dockerfile -t video-annotator:0.1.0-cuda --build-arg TORCH_BACKEND=cu130 .
FROM python:3.11-slim-bookworm AS base

FROM base AS build
RUN pip install --no-cache-dir "uv==0.12.*"
ENV UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 VIRTUAL_ENV=/opt/va
WORKDIR /source
# cpu, or a CUDA build of torch by uv's name for it. That brings its own libraries; the host gives the driver.
ARG TORCH_BACKEND=cpu
# The dependencies first, so that a change to the code keeps their layer.
COPY pyproject.toml constraints.txt ./
RUN uv venv "$VIRTUAL_ENV" \
    && uv pip install --torch-backend "$TORCH_BACKEND" --constraints constraints.txt --requirements pyproject.toml

FROM build AS wheel
COPY . .
RUN uv build --wheel --out-dir /wheel

FROM base
COPY --from=build /opt/va /opt/va
RUN --mount=from=wheel,source=/wheel,target=/wheel \
    pip --python /opt/va/bin/python install --no-cache-dir --no-deps /wheel/*.whl
RUN useradd --uid 10001 --user-group --home-dir /var/lib/va va && install -d -o va -g va /var/lib/va /var/lib/va/models
# Everything that is written goes below the home or /tmp, and can be lost.
ENV PATH=/opt/va/bin:$PATH HOME=/var/lib/va VA_HOME=/var/lib/va HF_HOME=/var/lib/va/models \
    VA_HEARTBEAT_FILE=/tmp/heartbeat PYTHONUNBUFFERED=1 NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 10001
WORKDIR /var/lib/va
EXPOSE 8000
ENTRYPOINT ["va"]
CMD ["serve", "web", "--host=0.0.0.0"]
