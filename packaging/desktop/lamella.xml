<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-gguf">
    <comment>GGUF model</comment>
    <comment xml:lang="zh_CN">GGUF 模型</comment>
    <glob pattern="*.gguf"/>
    <!-- With its version, so that a text that starts with the word is no model. -->
    <magic>
      <match type="string" offset="0" value="GGUF\x02\0\0\0"/>
      <match type="string" offset="0" value="GGUF\x03\0\0\0"/>
    </magic>
  </mime-type>
</mime-info>
