import { defineTexts } from '../shared/texts.ts'

const en = {
  subagent: 'Subagent: {task}',
  message: 'To a subagent: {task}',
  running: 'Running',
  stopped: 'Stopped',
  failed: 'Failed',
  open: 'Open its session',
}

const zh: typeof en = {
  subagent: '子代理：{task}',
  message: '发给子代理：{task}',
  running: '运行中',
  stopped: '已停止',
  failed: '失败',
  open: '打开它的会话',
}

export const { useText, registerTexts } = defineTexts('subagents', { en, zh })
