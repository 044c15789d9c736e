// Unlike commands, these scripts run as root of the sandbox's user namespace. Paths are passed only as arguments.

/**
 * The sandbox's init process. It cannot be killed from inside, reaps orphans, and exits when its stdin closes,
 * even if dsh crashed. The kernel then kills all other processes in the sandbox.
 */
export const INIT_SCRIPT = `
echo ready
trap '' CHLD
exec cat
`

/** Root can write these even with no capability. */
export const KERNEL_CONTROLS = ['/proc/sys', '/proc/sysrq-trigger', '/proc/irq', '/proc/bus']

/** Emulates bubblewrap: read-only mounts, a private /proc and /dev, and the pid printed in the same format. */
export const READ_ONLY_VIEW_SCRIPT = String.raw`
set -e
read -r pid _ </proc/self/stat
echo "\"child-pid\": $pid"
mount --all -o remount,bind,ro 2>/dev/null || true
while read -r _ _ _ _ point options _; do
  printf -v point %b "${'${point//\\\\/\\\\0}'}"
  [[ $options == ro* || $point == /dev/* || $point == /proc* || ! -e $point ]] ||
    mount -o remount,bind,ro "$point" || ! mountpoint -q "$point"
done <<<"$(</proc/self/mountinfo)"
mount -t proc -o nosuid,nodev,noexec proc /proc
exec 9</dev
mount -t tmpfs -o mode=755,nosuid dev /dev
(ln -s pts/ptmx /proc/self/fd /dev; ln -s fd/0 /dev/stdin; ln -s fd/1 /dev/stdout; ln -s fd/2 /dev/stderr) &
mkdir /dev/pts /dev/shm
{
  echo terminals /dev/pts devpts newinstance,ptmxmode=666,mode=620
  for node in null zero full random urandom tty; do
    : >/dev/$node
    echo /proc/self/fd/9/$node /dev/$node none bind
  done
  for control in ${KERNEL_CONTROLS.join(' ')}; do
    [[ ! -e $control ]] || echo $control $control none bind,ro,nosuid,nodev,noexec
  done
} >/dev/fstab
mount --no-canonicalize --all --fstab /dev/fstab
exec 9<&-
wait
`

/** Runs in the background. The fallbacks cover hosts without iproute2. */
export const LOOPBACK_SCRIPT = String.raw`
{ ip link set lo up 2>/dev/null || ifconfig lo up 2>/dev/null ||
  perl -e 'socket(my $s, 2, 2, 0); my $r = pack("a16 s x22", "lo", 0x41); ioctl($s, 0x8914, $r) or die $!' 2>/dev/null ||
  python3 -c 'import fcntl, socket, struct; fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sh22x", b"lo", 0x41))'; } &
`

/** The changes that `MOUNT_SCRIPT` can make to a running sandbox. */
export type MountOperation =
  /** Stops the host's later mounts from appearing, writable, inside. */
  | 'detach'
  /** Mounts an empty tmpfs over a directory; `keep` then restores a path under it. */
  | 'cover'
  | 'keep'
  /** Makes a directory writable; `reopen` does so for a mount under it. */
  | 'open'
  | 'reopen'
  /** Mounts a private, writable overlay on a directory. */
  | 'layer'
  /** Prevents renaming a directory, which would move the guard mounts under it. */
  | 'pin'
  | 'lock'
  /** Like `lock`, but all such paths are mounted last, by one process. */
  | 'freeze'
  /** Selects the file that the next `replace` mounts over a path, or the symlink that the next `redirect` does. */
  | 'source'
  | 'replace'
  | 'redirect'
  | 'hide'
  /** Like `hide`, but a directory is unreadable instead of empty. */
  | 'deny'
  /** Registers a directory that remains readable after a later `hide` of its parent. */
  | 'exempt'

export type Mount = [MountOperation, string]

/**
 * Reads NUL-terminated pairs of a source and a target, and mounts each read-only. Unlike mount(8), it follows no
 * symlink. The system calls are open_tree, mount_setattr and move_mount (Linux 5.12), numbered alike on all architectures.
 */
const BIND_SCRIPT = String.raw`
$/ = "\0";
my ($empty, $read_only) = ("", pack("Q4", 1, 0, 0, 0));
while (defined(my $source = <STDIN>)) {
  chomp($source, my $target = <STDIN>);
  my $tree = syscall(428, -100, $source, 0x8101);
  next if $tree < 0 && !lstat $source;
  exit 1 if $tree < 0 || syscall(442, $tree, $empty, 0x1000, $read_only, 32);
  exit 1 if syscall(429, $tree, $empty, -100, $target, 4) && lstat $target;
  open(my $handle, "<&=", $tree);
}
`

/** Arguments: pairs of an operation and a path, then `--` and a final command. A missing path is skipped. */
export const MOUNT_SCRIPT = String.raw`
detach() { mount --make-rprivate "$1"; }
cover() { covered=$1; exec 9<"$1"; mount -t tmpfs -o mode=755,nosuid,nodev cover "$1"; }
keep() {
  local from=/proc/self/fd/9${'${1#"$covered"}'}
  if [[ -d $from ]]; then mkdir -p "$1"; else mkdir -p "$(dirname "$1")" && : >"$1"; fi
  mount --no-canonicalize --rbind "$from" "$1"
}
pin() { mount --rbind "$1" "$1"; }
open() { pin "$1" && reopen "$1"; }
reopen() { mount -o remount,bind,rw "$1" || true; }
layer() {
  local dir=/dev/shm/.layers/$((++layers))
  mkdir -p $dir/upper $dir/work
  (cd "$1" && mount -t overlay -o lowerdir=.,upperdir=$dir/upper,workdir=$dir/work,userxattr layer "$1") || true
}
lock() { pin "$1" && mount -o remount,bind,ro "$1"; }
bind_pairs() { perl -e '${BIND_SCRIPT}' 2>/dev/null; }
source() { source=$1; }
replace() { mount --bind "$source" "$1"; }
redirect() { printf '%s\0' "$source" "$1" | bind_pairs || lock "$1"; }
freeze() { frozen+=("$1"); }
exempt() { exempted+=("$1"); }
hide() {
  local path inside=()
  for path in "${'${exempted[@]}'}"; do [[ $path != "$1"/* ]] || inside+=("$path"); done
  if [[ $inside ]]; then hide_around "$1" "${'${inside[@]}'}" 8<"$1"
  elif [[ -d $1 ]]; then mount -t tmpfs -o ro,mode=555 hidden "$1"
  else mount --bind /dev/null "$1"; fi
}
# Git would commit the files of an empty directory as deleted, but skips an unreadable one.
deny() { if [[ -d $1 ]]; then mount -t tmpfs -o ro,mode=000 denied "$1"; else hide "$1"; fi; }
hide_around() {
  local path
  mount -t tmpfs -o mode=755 hidden "$1" || return
  for path in "${'${@:2}'}"; do
    mkdir -p "$path" && mount --no-canonicalize --bind "/proc/self/fd/8${'${path#"$1"}'}" "$path" || continue
    mount -o remount,bind,ro "$path" || return
  done
  mount -o remount,bind,ro "$1"
}
while [[ $1 != -- ]]; do
  if [[ $1 == keep || $1 == source || -e $2 ]]; then "$1" "$2" || [[ ! -e $2 ]] || exit; fi
  shift 2
done
if [[ $frozen ]] && ! for path in "${'${frozen[@]}'}"; do printf '%s\0' "$path" "$path"; done | bind_pairs; then
  for path in "${'${frozen[@]}'}"; do [[ -L $path ]] || lock "$path" || [[ ! -e $path ]] || exit; done
fi
shift
"$@"
`
