#!/usr/bin/env bash
# Installs whichever system packages the tests and the windowed game need and this machine lacks.
set -euo pipefail

# Each is a package, and after a colon a command that will do in its place.
wanted=(
  gcc:gcc libc6-dev git:git pkg-config:pkg-config
  qemu-user:qemu-aarch64 nodejs:node openssh-client:ssh openssh-server:/usr/sbin/sshd chromium:chromium
  xvfb:Xvfb xauth:xauth xdotool:xdotool vorbis-tools:oggdec
  iproute2:/usr/sbin/ip nftables:/usr/sbin/nft util-linux:unshare nats-server:/usr/sbin/nats-server
  libgl1-mesa-dev libgl1-mesa-dri libxcursor-dev libxi-dev libxinerama-dev libxrandr-dev libxxf86vm-dev libasound2-dev
)

if ! command -v apt-get >/dev/null; then
  echo "no apt-get here; make sure that the equivalents of these are installed: ${wanted[*]%%:*}" >&2
  exit 0
fi

missing=()
for each in "${wanted[@]}"; do
  package=${each%%:*}
  if [[ $each == *:* ]]; then
    command -v "${each#*:}" >/dev/null || missing+=("$package")
  elif [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
    missing+=("$package")
  fi
done
((${#missing[@]})) || exit 0

root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || root=(sudo "${root[@]}")
echo "installing ${missing[*]}" >&2
"${root[@]}" apt-get update -qq
"${root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
