/** Copies `text` to the clipboard. Resolves to whether the write succeeded. */
export async function writeClipboard(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text)
    return true
  } catch {
    // Over plain HTTP there is no `navigator.clipboard`.
    return copyByCommand(text)
  }
}

function copyByCommand(text: string): boolean {
  const handleCopy = (event: ClipboardEvent) => {
    event.clipboardData?.setData('text/plain', text)
    event.preventDefault()
  }
  document.addEventListener('copy', handleCopy)
  const copied = document.execCommand('copy')
  document.removeEventListener('copy', handleCopy)
  return copied
}
