# The desktop build. `npm run package` builds the code, then applies this file.
appId: app.plugseal.desktop
productName: Plugseal
copyright: Copyright (c) Plugseal contributors
artifactName: ${name}-${version}-${os}-${arch}.${ext}
directories:
  buildResources: packaging
  output: release
# There is no updater to write metadata for.
publish: null
# A Linux desktop finds the window's name and icon by it.
extraMetadata: { desktopName: plugseal.desktop }

files:
  - dist/{app,cli,guests,renderer,templates}/**
  - builtin/**
  - examples/**
  - "!examples/cortex/*/{node_modules,plugin.wasm,plugin.mjs}"
  # Code that V8 compiled for Node is of no use to Electron.
  - "!dist/cli/*.cache"
  # keytar comes built for every system, so its sources and this machine's copy stay behind.
  - "!node_modules/keytar/{build,script,src}"
  - "!node_modules/node-addon-api"
  - "!node_modules/koffi/{doc,lib,vendor}"
npmRebuild: false
# The interface is in English only.
electronLanguages: [en, en-US]

# Only the window's code stays in the archive. Launchers name the CLI by its path, and a snapshot
# reads real files.
asarUnpack:
  - dist/{cli,guests,templates}/**
  - builtin/**
  - examples/**
  - node_modules/{keytar,koffi,@koromix}/**

extraResources:
  - { from: LICENSE, to: LICENSE.txt }
  - { from: dist/THIRD-PARTY-NOTICES.txt, to: THIRD-PARTY-NOTICES.txt }

electronFuses:
  # On, because the CLI, the launcher, the sandbox and the keyring's process all run on this program.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  grantFileProtocolExtraPrivileges: false
  # The page has no network, and so no cookie. Their key would only cost a keychain prompt at start.
  enableCookieEncryption: false
  # Apple silicon starts no program whose signature the fuses have broken.
  resetAdHocDarwinSignature: true

# Each system's `files` names package.json, since a list of exclusions alone takes in everything.
mac:
  category: public.app-category.developer-tools
  target: [dmg, zip]
  files: [package.json, "!node_modules/keytar/prebuilds/{linux,win32}*"]
  extraResources: [{ from: packaging/bin/plugseal, to: bin/plugseal }]

win:
  target: [nsis, zip]
  files: [package.json, "!node_modules/keytar/prebuilds/{darwin,linux}*"]
  extraResources: [{ from: packaging/bin/plugseal.cmd, to: bin/plugseal.cmd }]

# scripts/packaging/linux.ts makes the installers.
linux:
  # The name `plugseal` is the CLI's.
  executableName: plugseal-desktop
  files:
    - package.json
    - "!node_modules/keytar/prebuilds/{darwin,linuxmusl,win32}*"
    - "!node_modules/keytar/prebuilds/linux-!(${arch})"
    - "!node_modules/@koromix/*/musl_*"
  extraResources: [{ from: packaging/bin/plugseal, to: bin/plugseal }]
