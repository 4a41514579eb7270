# shellcheck shell=bash
# Makes image archives from this machine's files, since the cluster can reach no registry.

# add_busybox ROOTFS: a shell, basic tools and user 65532.
add_busybox() {
  local busybox applet
  busybox=$(find "$TOOLS/debian" -path '*/bin/busybox')
  install -d "$1" "$1"/{bin,etc}
  install -d -m 1777 "$1/tmp"
  install "$busybox" "$1/bin"
  for applet in $("$busybox" --list); do
    [[ $applet == busybox ]] || ln -s busybox "$1/bin/$applet"
  done
  printf '%s\n' root:x:0:0::/:/bin/sh nonroot:x:65532:65532::/tmp:/bin/sh >"$1/etc/passwd"
  printf '%s\n' root:x:0: nonroot:x:65532: >"$1/etc/group"
  echo 'hosts: files dns' >"$1/etc/nsswitch.conf"
}

# pack_image ROOTFS NAME OUT CONFIG_FIELDS: a one-layer archive in "docker save" format.
pack_image() {
  local dir digest
  dir=$(mktemp -d)
  tar -C "$1" --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner --mode=a+rX \
    -cf "$dir/layer.tar" .
  digest=$(sha256sum "$dir/layer.tar" | cut -d' ' -f1)
  cat >"$dir/config.json" <<EOF
{"architecture":"$(dpkg --print-architecture)","os":"linux","config":{$4},
 "rootfs":{"type":"layers","diff_ids":["sha256:$digest"]}}
EOF
  echo "[{\"Config\":\"config.json\",\"RepoTags\":[\"$2\"],\"Layers\":[\"layer.tar\"]}]" \
    >"$dir/manifest.json"
  tar -C "$dir" -cf "$3" manifest.json config.json layer.tar
  rm -r "$dir"
}

# The image trusts this machine's certificate authorities, so it is for tests only.
cmd_base_image() {
  require_tools
  local out jdk=${LOCAL_CLUSTER_JDK:-} root=$LOCAL_CLUSTER_DIR/base-rootfs libdir lib
  out=$(realpath -m "${1:-$LOCAL_CLUSTER_DIR/jre-base.tar}")
  if [[ -z $jdk ]]; then
    jdk=$(grep -H '^JAVA_VERSION=' /usr/lib/jvm/*/release | sort -t'"' -k2,2V | tail -1)
    jdk=${jdk%/release:*}
  fi
  [[ -x $jdk/bin/jlink ]] || die "no jlink in '$jdk'; set LOCAL_CLUSTER_JDK"
  rm -rf "$root"
  mkdir -p "$(dirname "$out")"
  add_busybox "$root"

  local modules=java.se,jdk.charsets,jdk.crypto.ec,jdk.httpserver,jdk.jcmd,jdk.jfr,jdk.management
  modules+=,jdk.naming.dns,jdk.net,jdk.security.auth,jdk.unsupported,jdk.zipfs
  "$jdk/bin/jlink" --add-modules "$modules" --no-header-files --no-man-pages \
    --output "$root/opt/java" >&2
  "$root/opt/java/bin/java" -Xshare:dump >/dev/null # faster JVM start
  cp -L --remove-destination "$jdk/lib/security/cacerts" "$root/opt/java/lib/security/"
  cp -L --parents /etc/ssl/certs/ca-certificates.crt "$root"
  cp -rL --parents /usr/lib/locale/C.utf8 "$root"

  # The loader, plus the libraries that the JVM and JNI code such as RocksDB link to.
  cp -L --parents "$(ldd /bin/sh | awk '$1 ~ /ld-linux/ {print $1}')" "$root"
  libdir=$(dirname "$(ldd /bin/sh | awk '$1 == "libc.so.6" {print $3}')")
  for lib in c.so.6 m.so.6 dl.so.2 pthread.so.0 rt.so.1 resolv.so.2 gcc_s.so.1 stdc++.so.6 z.so.1; do
    cp -L --parents "$libdir/lib$lib" "$root"
  done

  pack_image "$root" localhost/jre-base:local "$out" \
    '"User":"65532:65532","Env":["PATH=/opt/java/bin:/bin","JAVA_HOME=/opt/java","LANG=C.UTF-8"]'
  rm -r "$root"
  echo "$out"
}
