import { toast, writeClipboard } from '@dsh/ui-kit'
import { useText } from './strings.ts'

/** The `openFile` slot prop. It copies the path, because a page cannot open server files in an editor. */
export function useOpenFile(): (path: string) => void {
  const t = useText()
  return (path) => void writeClipboard(path).then((isCopied) => toast(isCopied ? t('pathCopied', { path }) : path))
}
