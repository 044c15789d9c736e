import { defineTexts } from '../shared/texts.ts'

const en = {
  title: 'Background jobs',
  count: '{count} running',
  stop: 'Stop {id}',
  noOutput: 'No output yet',
  running: 'Running',
  completed: 'Completed',
  failed: 'Failed',
  killed: 'Stopped',
}

const zh: typeof en = {
  title: '后台任务',
  count: '{count} 个运行中',
  stop: '停止 {id}',
  noOutput: '还没有输出',
  running: '运行中',
  completed: '已完成',
  failed: '失败',
  killed: '已停止',
}

export const { useText, registerTexts } = defineTexts('jobs', { en, zh })
