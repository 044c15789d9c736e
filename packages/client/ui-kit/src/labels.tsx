import { createContext, useContext, type ReactNode } from 'react'

const en = {
  cancel: 'Cancel',
  close: 'Close',
  confirm: 'Confirm',
  copy: 'Copy',
  copied: 'Copied',
  copyFailed: 'The browser denied clipboard access. Select the text and copy it manually.',
  diagram: 'Diagram',
  diagramFailed: 'This diagram could not be drawn.',
  source: 'Source',
  image: 'Image',
  done: 'Done',
  notDone: 'Not done',
  noChanges: 'No changes',
  showEarlier: 'Show earlier output',
  noNewline: 'No newline at end of file',
  diffTooLarge: 'Too many changes to match line by line, so the whole text is shown as replaced.',
  showAll: (count: number) => `Show all ${count} lines`,
  showMore: (count: number) => `Show more (${count} left)`,
  unchanged: (count: number) => `${count} unchanged lines`,
}

const zh: typeof en = {
  cancel: '取消',
  close: '关闭',
  confirm: '确认',
  copy: '复制',
  copied: '已复制',
  copyFailed: '浏览器拒绝了剪贴板访问，请选中文本后手动复制。',
  diagram: '图表',
  diagramFailed: '无法绘制此图表。',
  source: '源码',
  image: '图片',
  done: '已完成',
  notDone: '未完成',
  noChanges: '没有改动',
  showEarlier: '显示更早的输出',
  noNewline: '文件末尾没有换行符',
  diffTooLarge: '改动过多，无法逐行比对，因此显示为整体替换。',
  showAll: (count) => `显示全部 ${count} 行`,
  showMore: (count) => `显示更多（剩余 ${count}）`,
  unchanged: (count) => `${count} 行未改动`,
}

const Labels = createContext(en)

/** Sets the language of the kit's built-in labels. The default is English. */
export function KitProvider({ locale, children }: { locale: string; children?: ReactNode }) {
  return <Labels value={locale.startsWith('zh') ? zh : en}>{children}</Labels>
}

export const useLabels = () => useContext(Labels)
