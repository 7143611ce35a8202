version: "2"
linters:
  default: standard
  enable: [copyloopvar, errorlint, intrange, nolintlint, revive, unconvert, unparam]
  settings:
    revive:
      rules:
        - name: exported
        - name: package-comments
