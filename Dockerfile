FROM python:3.12-slim AS build
# pycld2 has no wheel for Linux on ARM.
RUN apt-get update && apt-get install -y --no-install-recommends g++
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY src src
RUN python -m venv /opt/sayso && /opt/sayso/bin/pip install --no-cache-dir '.[postgres]'

FROM python:3.12-slim
COPY --from=build /opt/sayso /opt/sayso
RUN useradd --uid 10001 --create-home sayso && install -d -o sayso -g sayso /models /data
ENV PATH=/opt/sayso/bin:$PATH HF_HOME=/models/hub SAYSO_CACHE_DIR=/models/sayso
USER 10001
WORKDIR /data
RUN sayso prepare
ENV HF_HUB_OFFLINE=1
EXPOSE 8000
ENTRYPOINT ["sayso"]
CMD ["serve", "--host", "0.0.0.0"]
