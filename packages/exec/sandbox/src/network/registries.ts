/** Hosts that one package manager uses together, and that one approval covers. */
export interface Registry {
  name: string
  hosts: string[]
}

const REGISTRIES: Registry[] = [
  { name: 'the npm registry', hosts: ['registry.npmjs.org', 'registry.yarnpkg.com', 'repo.yarnpkg.com'] },
  { name: 'PyPI', hosts: ['pypi.org', 'files.pythonhosted.org', 'pypi.python.org'] },
  { name: 'crates.io', hosts: ['crates.io', 'index.crates.io', 'static.crates.io'] },
  { name: 'the Go module proxy', hosts: ['proxy.golang.org', 'sum.golang.org'] },
  { name: 'Maven Central', hosts: ['repo.maven.apache.org', 'repo1.maven.org'] },
  { name: 'Gradle', hosts: ['services.gradle.org', 'plugins.gradle.org', 'plugins-artifacts.gradle.org'] },
  { name: 'RubyGems', hosts: ['rubygems.org', 'index.rubygems.org'] },
  { name: 'NuGet', hosts: ['api.nuget.org', 'globalcdn.nuget.org'] },
  { name: 'Packagist', hosts: ['packagist.org', 'repo.packagist.org'] },
  { name: 'JSR', hosts: ['jsr.io', 'npm.jsr.io'] },
  { name: 'Anaconda', hosts: ['conda.anaconda.org', 'repo.anaconda.com'] },
  {
    name: 'GitHub',
    hosts: [
      'github.com',
      'codeload.github.com',
      'raw.githubusercontent.com',
      'objects.githubusercontent.com',
      'release-assets.githubusercontent.com',
    ],
  },
]

export const findRegistry = (host: string): Registry | undefined => REGISTRIES.find(({ hosts }) => hosts.includes(host))
