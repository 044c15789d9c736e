/** Keys whose values git never executes, and never uses to locate configuration, hooks or a work tree. */
const SAFE_KEYS = [
  /^(user|author|committer)\.(name|email|useconfigonly)$/,
  /^branch\.(autosetupmerge|autosetuprebase|sort)$/,
  /^branch\..+\.(merge|rebase|description|vscode-merge-base|gh-merge-base|github-pr-[a-z-]+)$/,
  /^remote\..+\.(fetch|push|tagopt|prune|prunetags|skipfetchall|promisor|partialclonefilter|gh-resolved)$/,
  /^submodule\.(.+\.)?(active|branch|ignore|shallow)$/,
  /^core\.(filemode|autocrlf|eol|safecrlf|ignorecase|quotepath|whitespace|abbrev|longpaths|precomposeunicode)$/,
  /^core\.(logallrefupdates|untrackedcache|commentchar|compression|sparsecheckout|sparsecheckoutcone)$/,
  /^(advice|color|column|rerere|status|log|index|pack)\.[a-z.]+$/,
  /^(pull\.(rebase|ff)|push\.(default|autosetupremote|followtags)|fetch\.(prune|prunetags))$/,
  /^(merge\.(ff|conflictstyle)|rebase\.(autostash|autosquash|updaterefs)|diff\.(algorithm|renames|colormoved))$/,
  /^(init\.defaultbranch|commit\.(gpgsign|verbose)|tag\.(gpgsign|sort)|gc\.(auto|autodetach)|maintenance\.auto)$/,
  /^lfs\.(repositoryformatversion|.+\.(access|locksverify))$/,
]
/** Keys whose value is a URL, or the name of a remote, which may also be a URL. */
const URL_KEYS = /^(remote\.(pushdefault|.+\.(url|pushurl))|branch\..+\.(remote|pushremote)|submodule\..+\.url)$/
/** The keys that `git init`, `git clone` and `git submodule` write to a new repository. */
const INITIAL_KEYS =
  /^(core\.(repositoryformatversion|bare|symlinks|worktree)|extensions\.(objectformat|refstorage)|remote\..+\.mirror)$/

/** Whether a command may add `value` to, or remove it from, the normalized `key` of a repository's configuration. */
export function isSafeSetting(key: string, value: string, isNewRepository: boolean): boolean {
  // The file is rewritten in place, so a concurrent reader may resume inside a value. It must find no assignment there.
  if ((key + value).includes('=')) return false
  if (URL_KEYS.test(key)) return isSafeUrl(value)
  return SAFE_KEYS.some((pattern) => pattern.test(key)) || (isNewRepository && INITIAL_KEYS.test(key))
}

/** `name::address` and an unknown scheme run a remote helper, and ssh reads a leading dash as an option. */
function isSafeUrl(url: string): boolean {
  const scheme = /^([^/]*):\/\//.exec(url)?.[1]
  if (scheme !== undefined && !/^(https?|ssh|git|file)$/.test(scheme)) return false
  return !/^[^/[]*::|(^|:\/\/|@)-|\p{Cc}/u.test(url)
}
