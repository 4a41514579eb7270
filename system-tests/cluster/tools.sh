# shellcheck shell=bash
# Fetches the cluster's programs, from Debian and conda-forge.

cmd_install() {
  [[ ! -e $TOOLS/complete ]] || return 0
  command -v micromamba >/dev/null || die "micromamba is required"
  rm -rf "$TOOLS"
  mkdir -p "$TOOLS"/{bin,debs}
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends --no-upgrade \
    iproute2 iptables libseccomp2 openssl ca-certificates >/dev/null
  # The daemons are unpacked rather than installed, so no system service is registered.
  (
    cd "$TOOLS/debs"
    apt-get download -qq -o APT::Sandbox::User=root \
      containerd runc containernetworking-plugins etcd-server busybox-static
    for deb in ./*.deb; do dpkg-deb -x "$deb" "$TOOLS/debian"; done
  )
  rm -r "$TOOLS/debs"
  micromamba create -q -y -p "$TOOLS/conda" --override-channels -c conda-forge \
    kubernetes-{server,node,client}="$KUBERNETES_VERSION" kubernetes-helm=4 coredns
  ln -sr "$TOOLS"/conda/bin/{kube*,helm,coredns} "$TOOLS"/debian/usr/bin/* "$TOOLS/bin"

  add_busybox "$TOOLS/rootfs"
  pack_image "$TOOLS/rootfs" localhost/pause:local "$TOOLS/pause.tar" \
    '"User":"65535","Entrypoint":["/bin/sleep","2147483647"]'
  pack_image "$TOOLS/rootfs" localhost/busybox:local "$TOOLS/busybox.tar" \
    '"Env":["PATH=/bin"],"Cmd":["sh"]'
  rm -r "$TOOLS/rootfs"
  touch "$TOOLS/complete"
}

require_tools() { [[ -e $TOOLS/complete ]] || die "run 'local-cluster install' first"; }
