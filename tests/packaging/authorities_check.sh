#!/usr/bin/env bash
# usage: authorities_check.sh BUILD_FOLDER PORTABLE_PROGRAM
# The portable program's OpenSSL knows only Debian's folders. Here it runs in a root that holds
# nothing but glibc and one distribution's CA bundle, and must trust a server on loopback.
source tests/packaging/support.sh
(needs openssl) || exit 0
program=$(realpath "$2")
cd "$scratch"
PATH=$PATH:/usr/sbin:/sbin
unset SSL_CERT_FILE SSL_CERT_DIR

mkdir -p root/proc/self
ldd "$program" | grep -o '/[^ ]*' | xargs cp --parents --dereference --target-directory root
cp "$program" root/dagmine
ln -s /dagmine root/proc/self/exe # It starts its workers by this name.
if ! chroot root /dagmine --version &>chroot.log; then
  echo "skipped a check: the search for the CA bundle needs chroot: $(<chroot.log)"
  exit 0
fi

# certify NAME FLAG...
certify() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj "/CN=$1" \
    -keyout "$1.key" -out "$1.pem" "${@:2}" 2>>openssl.log
}
certify authority
certify stranger
certify pool -CA authority.pem -CAkey authority.key -addext subjectAltName=IP:127.0.0.1
# It sends each line back in reverse, so the login shows in the miner's log only if TLS carried it.
openssl s_server -accept 127.0.0.1:0 -cert pool.pem -key pool.key -rev &>server.log &
eventually grep -qs ^ACCEPT server.log
server=$(grep -oP '^ACCEPT \K.*' server.log)

# expect_with PATH CERTIFICATE TEXT: with only that file in /etc, the first try logs the text.
expect_with() {
  rm -rf root/etc miner.log
  install -D "$2" "root$1"
  chroot root /dagmine -a ethash-tiny -u w -o "stratum+ssl://$server" --backend cpu \
    --cpu-threads 1 --api-bind off &>miner.log &
  eventually grep -qsE 'skipped a line|next try in' miner.log
  kill $! && wait $!
  expect "$2 as $1" "$(<miner.log)" "*$3*"
}

for bundle in /etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs/ca-bundle.crt \
  /etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem /etc/ssl/ca-bundle.pem /etc/ssl/cert.pem \
  "/etc/ssl/certs/$(openssl x509 -noout -hash -in authority.pem).0"; do
  expect_with "$bundle" authority.pem 'skipped a line'
done
expect_with /etc/ssl/cert.pem stranger.pem 'unknown authority'
expect_with /etc/elsewhere.pem authority.pem 'no CA bundle was found'
echo "tarball: finds the CA bundle where each distribution keeps it"
