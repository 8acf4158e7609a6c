<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-logit-explorer">
    <comment>Logit Explorer project</comment>
    <icon name="logit-explorer"/>
    <glob pattern="*.logit"/>
  </mime-type>
</mime-info>
