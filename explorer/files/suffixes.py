"""The endings of the program's own files. The window needs them sooner than their readers."""

PROJECT_SUFFIX, LESSON_SUFFIX = ".logit", ".toml"
