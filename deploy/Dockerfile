# From the project's root: docker build -f deploy/Dockerfile -t wayline .
FROM debian:12 AS build
COPY deploy/install-packages.sh /src/deploy/
RUN /src/deploy/install-packages.sh build package
COPY . /src
WORKDIR /src
RUN cmake -S . -B build -G Ninja -DWAYLINE_VIEWER=OFF && cmake --build build --target package

FROM debian:12-slim
COPY --from=build /src/build/wayline_*.deb /tmp/
RUN apt-get update && apt-get install --yes --no-install-recommends /tmp/wayline_*.deb \
 && rm -rf /tmp/*.deb /var/lib/apt/lists/* \
 && install -d -o wayline -g wayline /var/lib/wayline
USER wayline
# The server will not start on this address without a token file or a client CA.
ENV XDG_DATA_HOME=/var/lib \
    WAYLINE_SERVER_LISTEN=0.0.0.0:7450 \
    WAYLINE_SERVER_HTTP_LISTEN=0.0.0.0:7451 \
    WAYLINE_SERVER_LOG_FORMAT=json
VOLUME /var/lib/wayline
EXPOSE 7450 7451
ENTRYPOINT ["wayline-server"]
