# shellcheck shell=bash
# The local cluster with Kafka, MinIO and the images. Nothing in it can be reached from outside its network namespace.

LOCAL_CLUSTER_DIR=$(realpath -m "${LOCAL_CLUSTER_DIR:-$HOME/.cache/local-cluster}")
export LOCAL_CLUSTER_DIR
MINIO_PREFIX=$LOCAL_CLUSTER_DIR/tools/minio
KAFKA_PORT=9092
MINIO_PORT=9000
MINIO_USER=millrace
MINIO_PASSWORD=only-for-system-tests

cluster() { "$HERE/cluster/local-cluster" "$@"; }
server_address() { cluster exec printenv LOCAL_CLUSTER_HOST_IP; }

build_with_images() {
  local base
  base=$(cluster base-image)
  build operator,runtime/worker, -Dimage.goal=buildTar -Dimage.base="tar://$base" -Djib.disableUpdateChecks=true
}

load_images() {
  local module
  for module in operator runtime/worker; do cluster load "$ROOT/$module/target/jib-image.tar" >/dev/null; done
}

# await_port SERVER HOST PORT
await_port() {
  local deadline=$((SECONDS + 180))
  until cluster exec bash -c ": </dev/tcp/$2/$3" 2>/dev/null; do
    if ((SECONDS >= deadline)); then
      show_server_logs
      die "$1 did not start"
    fi
    sleep 1
  done
}

# start_environment NODES
start_environment() {
  [[ -x $MINIO_PREFIX/bin/minio ]] ||
    micromamba create -q -y -p "$MINIO_PREFIX" --override-channels -c conda-forge minio-server
  cluster up --nodes "$1"
  local host
  host=$(server_address)
  cluster serve kafka java -Xmx1g -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -cp "$(classpath)" \
    dev.millrace.embedded.EmbeddedKafka "$host" "$KAFKA_PORT" data
  cluster serve minio env MINIO_UPDATE=off MINIO_CALLHOME_ENABLE=off MINIO_BROWSER=off \
    MINIO_ROOT_USER="$MINIO_USER" MINIO_ROOT_PASSWORD="$MINIO_PASSWORD" \
    "$MINIO_PREFIX/bin/minio" server data --certs-dir certs --address "$host:$MINIO_PORT"
  await_port MinIO "$host" "$MINIO_PORT"
  await_port Kafka "$host" "$KAFKA_PORT"
}

stop_environment() {
  cluster down
  log "stopped after ${SECONDS}s; the servers' logs are in $LOCAL_CLUSTER_DIR/logs"
}

# Sets the variables that a user sets for an existing cluster, so that the tests know only one way.
describe_environment() {
  local host
  host=$(server_address)
  unset "${!MILLRACE_TEST_@}" "${!AWS_@}"
  export MILLRACE_TEST_REGISTRY=localhost MILLRACE_TEST_PULL_POLICY=Never MILLRACE_TEST_WHOLE_CLUSTER=true
  export MILLRACE_TEST_KAFKA=$host:$KAFKA_PORT
  export MILLRACE_TEST_S3_ENDPOINT=http://$host:$MINIO_PORT MILLRACE_TEST_S3_BUCKET=checkpoints
  export AWS_ACCESS_KEY_ID=$MINIO_USER AWS_SECRET_ACCESS_KEY=$MINIO_PASSWORD AWS_EC2_METADATA_DISABLED=true
}

show_server_logs() { tail -n 20 "$LOCAL_CLUSTER_DIR"/logs/{server-*,node-1-kubelet}.log >&2; }
