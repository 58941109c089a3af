# From the repository's root: docker build -f deploy/Dockerfile -t simyard .
FROM debian:12-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates curl
ENV SIMYARD_CACHE=/opt/simyard
WORKDIR /src
COPY . .
# The binary finds its libraries by their paths in the toolchain, so they keep those paths.
RUN ./bazelw build //:simyard \
    && install -D bazel-bin/simyard /image/usr/local/bin/simyard \
    && ldd bazel-bin/simyard | grep -o '/opt/simyard/[^ ]*' | xargs cp --dereference --parents --target-directory=/image

FROM debian:12-slim
COPY --from=build /image /
USER 10001:10001
ENTRYPOINT ["simyard"]
