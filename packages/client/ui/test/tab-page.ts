import { openPage, startWeb, type Machine, type PageOptions } from '@dsh/testkit'

/** Starts the web app with a new session. `callRemote` bypasses the page, so the selected tab remains visible. */
export async function startSession(testEnvironment: Machine) {
  const web = await startWeb(testEnvironment)
  async function callRemote(endpoint, args) {
    const headers = { authorization: `Bearer ${web.token}`, 'content-type': 'application/json' }
    const response = await fetch(`${web.url}/api/${endpoint}`, {
      method: 'POST',
      headers,
      body: JSON.stringify({ args }),
    })
    const result = JSON.parse(await response.text())
    if (!result.ok) throw new Error(JSON.stringify(result))
    return result.value
  }
  const id = await callRemote('sessions/create', { cwd: testEnvironment.cwd })
  async function openTab(name: string, options?: PageOptions) {
    const browserPage = await openPage(web.link, options)
    await browserPage.page.getByRole('main').waitFor()
    await browserPage.page.goto(`${web.url}/s/${id}`)
    await browserPage.page.getByRole('tab', { name }).click()
    return browserPage
  }
  return { id, callRemote, openTab, sendMessage: (text) => callRemote('chat/send', { id, prompt: { text } }) }
}
