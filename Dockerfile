FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/onereply
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.cache/pip /opt/onereply/bin/pip install --constraint constraints.txt .

FROM python:3.11-slim-bookworm
RUN useradd --system --uid 10001 --create-home onereply && install -d -o onereply -m 700 /data /cache
COPY --from=build /opt/onereply /opt/onereply
ENV PATH=/opt/onereply/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    ONEREPLY_DATA=/data \
    ONEREPLY_CACHE=/cache \
    HF_HOME=/cache/hub
USER onereply
WORKDIR /data
EXPOSE 8000
ENTRYPOINT ["onereply"]
CMD ["serve", "--host", "0.0.0.0"]
