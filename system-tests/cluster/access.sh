# shellcheck shell=bash
# The ways into a running cluster.

cmd_status() { pid_of control-plane >/dev/null || die "not up"; }

cmd_exec() {
  (($# > 0)) || die "exec needs a command"
  local pid
  pid=$(pid_of control-plane) || die "not up"
  export KUBECONFIG=$RUN/pki/admin.kubeconfig KUBECACHEDIR=$RUN/kube-cache
  export LOCAL_CLUSTER_DIR LOCAL_CLUSTER_HOST_IP=$BRIDGE_IP
  unset {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY
  # shellcheck disable=SC2016 # expanded by the inner shell
  exec nsenter --target "$pid" --net unshare --mount \
    sh -c 'mount --bind "$0" /etc/resolv.conf && exec "$@"' "$RUN/resolv.conf" "$@"
}

cmd_serve() {
  [[ $# -ge 2 && $1 =~ ^[a-z]+$ ]] || die "serve needs a name of small letters and a command"
  local name=server-$1
  shift
  cmd_status
  ! pid_of "$name" >/dev/null || die "$name already runs"
  mkdir -p "$RUN/$name"
  printf '%s\0' "$@" >"$RUN/$name.command"
  (
    record_pid "$name"
    cd "$RUN/$name" || exit
    cmd_exec setsid "$@"
  ) </dev/null >>"$LOGS/$name.log" 2>&1 &
  disown
}

cmd_stop() {
  local pid
  pid=$(pid_of "server-${1:-}") || die "stop needs the name of a server that runs"
  # After a SIGKILL, a lone Kafka broker can drop the markers of committed transactions; see docs/guarantees.md.
  kill -TERM "$pid"
  wait_for 60 "$1 to end" has_ended "server-$1"
}

cmd_start() {
  [[ -f $RUN/server-${1:-}.command ]] || die "start needs the name of a server that was stopped"
  local words
  mapfile -d '' words <"$RUN/server-$1.command"
  cmd_serve "$1" "${words[@]}"
}

# set_freezer NODE STATE
set_freezer() {
  local group
  [[ $1 =~ ^node-[1-9]$ ]] || die "give a node, such as node-2"
  group=$(grep "^/sys/fs/cgroup/freezer/.*-$1\$" "$RUN/cgroups") || die "$1 is not up"
  echo "$2" >"$group/freezer.state"
}

cmd_freeze() { set_freezer "${1:-}" FROZEN; }
cmd_thaw() { set_freezer "${1:-}" THAWED; }

cmd_load() {
  [[ $# -eq 1 && -f $1 ]] || die "load needs one image archive"
  local file pid loaded=false
  for file in "$RUN"/node-*.pid; do
    pid=$(pid_of "$(basename "$file" .pid)") || continue
    ctr --address "/proc/$pid/root/run/containerd/containerd.sock" -n k8s.io images import "$1"
    loaded=true
  done
  $loaded || die "no node is up"
}
