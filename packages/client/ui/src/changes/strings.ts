import { defineTexts } from '../shared/texts.ts'

const en = {
  title: 'Changes',
  empty: 'No changes yet',
  scope: 'Files that the agent wrote or edited. Changes made by commands are not listed.',
  refresh: 'Compare with the files again',
  oneFile: '1 file',
  files: '{count} files',
  counts: 'Lines added: {added}. Lines removed: {removed}.',
  expand: 'Expand all',
  collapse: 'Collapse all',
  more: 'Show more ({count})',
  created: 'Created',
  edited: 'Changed',
  changed: 'This file has changed since, so the agent’s changes are shown one by one.',
  gone: 'This file has since been moved or deleted, so the agent’s changes are shown one by one.',
  large: 'These changes are too large to combine, so they are shown one by one.',
  partial: 'This change is too large to show whole.',
  emptyFile: 'The file is empty.',
  madeAt: 'Turn {turn}, step {step}',
}

const zh: typeof en = {
  title: '改动',
  empty: '还没有改动',
  scope: '智能体写入或编辑过的文件。命令造成的改动不会列出。',
  refresh: '重新与文件比较',
  oneFile: '1 个文件',
  files: '{count} 个文件',
  counts: '新增 {added} 行，删除 {removed} 行。',
  expand: '全部展开',
  collapse: '全部折叠',
  more: '显示更多（{count}）',
  created: '新建',
  edited: '已修改',
  changed: '此文件之后又有变动，因此逐条显示智能体的改动。',
  gone: '此文件已被移动或删除，因此逐条显示智能体的改动。',
  large: '改动过大，无法合并，因此逐条显示。',
  partial: '此改动过大，无法完整显示。',
  emptyFile: '文件为空。',
  madeAt: '第 {turn} 轮，第 {step} 步',
}

export const { useText, registerTexts } = defineTexts('changes', { en, zh })
