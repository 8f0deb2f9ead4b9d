# Any Debian image that has Python 3.11 or newer, with venv, will do.
ARG BASE=python:3.11-slim

FROM ${BASE} AS build
COPY . /source
RUN python3 -m venv /opt/blether \
    && /opt/blether/bin/pip install --no-cache-dir '/source[postgresql,metrics]'

FROM ${BASE}
RUN useradd --uid 1000 --user-group --home-dir /data --no-create-home blether \
    && install --directory --owner blether --group blether --mode 700 /data
COPY --from=build /opt/blether /opt/blether
# SQLite needs room for a copy of the database when it clears out erased text, and that belongs on the volume.
ENV PATH=/opt/blether/bin:$PATH SQLITE_TMPDIR=/data
USER 1000:1000

# config.yaml, and the database beside it.
WORKDIR /data
VOLUME /data

HEALTHCHECK --interval=60s --timeout=20s --start-period=60s CMD ["blether", "health"]
# No shell stands between, so the bot itself gets SIGTERM, stores what it has heard and quits.
ENTRYPOINT ["blether"]
CMD ["run"]
