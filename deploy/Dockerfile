# From the repository's root: docker build --file deploy/Dockerfile --tag ghostpost .

FROM python:3.11-slim AS build
WORKDIR /src
COPY requirements/run.txt requirements/
RUN python -m venv /opt/ghostpost \
 && /opt/ghostpost/bin/pip install --no-cache-dir --requirement requirements/run.txt
COPY . .
RUN /opt/ghostpost/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim
RUN useradd --uid 10001 --user-group --no-create-home ghostpost \
 && install --directory --owner ghostpost --group ghostpost --mode 700 /data
COPY --from=build /opt/ghostpost /opt/ghostpost
ENV PATH=/opt/ghostpost/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    GHOSTPOST_DATA=/data \
    GHOSTPOST_HTTP=0.0.0.0:8000 \
    GHOSTPOST_SMTP_IN=0.0.0.0:8025
USER 10001
WORKDIR /tmp
EXPOSE 8000 8025
ENTRYPOINT ["ghostpost"]
CMD ["serve"]
