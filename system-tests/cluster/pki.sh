# shellcheck shell=bash
# The certificates and kubeconfigs of one run.

# issue NAME SUBJECT [SUBJECT_ALT_NAMES]: a key, a certificate and a kubeconfig that uses them.
issue() {
  local pki=$RUN/pki
  # RSA, because some Java clients read EC keys only with extra libraries.
  openssl genrsa -out "$pki/$1.key" 2048
  openssl req -x509 -key "$pki/$1.key" -subj "$2" -days 365 -out "$pki/$1.crt" \
    -CA "$pki/ca.crt" -CAkey "$pki/ca.key" -addext basicConstraints=critical,CA:FALSE \
    ${3:+-addext "subjectAltName=$3"} 2>/dev/null
  cat >"$pki/$1.kubeconfig" <<EOF
apiVersion: v1
kind: Config
current-context: local
contexts: [{name: local, context: {cluster: local, user: $1, namespace: default}}]
clusters:
  - name: local
    cluster: {server: "https://$BRIDGE_IP:6443", certificate-authority: "$pki/ca.crt"}
users:
  - name: $1
    user: {client-certificate: "$pki/$1.crt", client-key: "$pki/$1.key"}
EOF
}

make_pki() {
  local pki=$RUN/pki
  mkdir -m 700 "$pki"
  openssl ecparam -name prime256v1 -genkey -noout -out "$pki/ca.key"
  openssl req -x509 -key "$pki/ca.key" -subj /CN=local-cluster -days 365 -out "$pki/ca.crt"
  openssl ecparam -name prime256v1 -genkey -noout -out "$pki/service-accounts.key"
  issue apiserver /CN=kube-apiserver \
    "IP:$BRIDGE_IP,IP:$API_SERVICE_IP$(printf ',DNS:kubernetes%s' '' .default{,.svc,.svc.cluster.local})"
  issue controller-manager /CN=system:kube-controller-manager
  issue scheduler /CN=system:kube-scheduler
  issue proxy /CN=system:kube-proxy
  issue admin /O=system:masters/CN=admin
}
