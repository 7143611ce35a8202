version: "2"
linters:
  default: standard
  enable: [copyloopvar, errorlint, intrange, nolintlint, revive, unconvert, unparam]
  settings:
    revive:
      rules:
        - name: exported
        - name: package-comments
  exclusions:
    rules:
      # These are students' answers. The wrong ones ignore parameters, and all are written as a student would.
      - path: course/.*_test\.go
        text: is unused|QF1005
