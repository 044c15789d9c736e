import { defineTexts } from '../shared/texts.ts'

const en = { title: 'Search the web: {query}', running: 'Searching', failed: 'Failed', count: 'Results: {count}' }
const zh: typeof en = { title: '搜索网页：{query}', running: '正在搜索', failed: '失败', count: '{count} 条结果' }

export const { useText, registerTexts } = defineTexts('web-search', { en, zh })
