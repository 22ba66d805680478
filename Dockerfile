FROM python:3.11-slim AS build

# English and French are built in. For more: --build-arg LANGUAGES="de zh" --build-arg EXTRAS=aws,zh
ARG LANGUAGES=""
ARG EXTRAS="aws"

ENV ENRICHER_CACHE=/opt/enricher/cache PATH=/opt/enricher/bin:$PATH
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY enricher enricher
COPY workers workers
COPY mappings mappings
RUN python -m venv /opt/enricher \
    && /opt/enricher/bin/pip install --no-cache-dir -c constraints.txt ".[$EXTRAS]" \
    && { [ -z "$LANGUAGES" ] || enricher models install $LANGUAGES; } \
    && chmod -R a+rX /opt/enricher


FROM python:3.11-slim

RUN useradd --uid 10001 --create-home enricher
COPY --from=build /opt/enricher /opt/enricher
# A container's loopback cannot be reached by Prometheus or by a kubelet.
ENV ENRICHER_CACHE=/opt/enricher/cache PATH=/opt/enricher/bin:$PATH ENRICHER_METRICS_HOST=0.0.0.0
# A number, so that Kubernetes' runAsNonRoot can check it.
USER 10001
WORKDIR /home/enricher
ENTRYPOINT ["enricher"]
CMD ["--help"]
