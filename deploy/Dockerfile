# Build //package, then, from the repository's root: docker build -f deploy/Dockerfile -t simyard bazel-bin/package/
FROM debian:12-slim
ADD simyard.tar.gz /opt/
ENV PATH=/opt/simyard/bin:$PATH
USER 10001:10001
ENTRYPOINT ["simyard"]
