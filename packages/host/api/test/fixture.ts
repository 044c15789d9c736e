import { Machine, startWeb } from '@dsh/testkit'
import { expect } from 'vitest'

/** Runs `dsh web` against a scripted model, and calls it as the page does. */
export async function startApi(script, files = {}, args = [], env = {}) {
  const testEnvironment = new Machine({
    '../home/.dsh/cordis.patch.yml': '- { id: session-title-model, disabled: true }',
    ...files,
  })
  Object.assign(testEnvironment.env, env)
  await testEnvironment.play(script)
  const web = await startWeb(testEnvironment, args)
  async function postBody(endpoint, body) {
    const headers = { authorization: `Bearer ${web.token}`, 'content-type': 'application/json' }
    return (await fetch(`${web.url}/api/${endpoint}`, { method: 'POST', headers, body })).json()
  }
  const tryCallApi = (endpoint, args = {}) => postBody(endpoint, JSON.stringify({ args }))
  async function callApi(endpoint, args) {
    const result = await tryCallApi(endpoint, args)
    expect(result).toMatchObject({ ok: true })
    return result.value
  }
  const waitForStatus = async (id, status) => {
    await expect.poll(async () => (await callApi('chat/open', { id })).state.status).toBe(status)
    return callApi('chat/open', { id })
  }
  async function startSession(text = 'task') {
    const id = await callApi('sessions/create', { cwd: testEnvironment.cwd })
    await callApi('chat/send', { id, prompt: { text } })
    return id
  }
  return { testEnvironment, web, postBody, tryCallApi, callApi, waitForStatus, startSession }
}
