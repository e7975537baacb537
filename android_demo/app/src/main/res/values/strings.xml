<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="app_name" translatable="false">kseq</string>
    <string name="translate">Translate</string>
    <string name="source">Text</string>
    <string name="target">Translation</string>
    <string name="source_hint">Type or paste text</string>
    <string name="target_hint">Translated on this device</string>
    <string name="time">%1$.1f ms</string>
    <string name="progress">%1$d of %2$d sentences</string>
    <string name="cut">A length limit cut this translation at […]. Try shorter sentences.</string>
    <string name="doubtful">The model is unsure of the highlighted sentences.</string>
    <string name="limits">This is a small model. It does best on short, everyday sentences, and can be wrong without warning. Have anything important checked.</string>
    <string name="swap">Swap the languages</string>
    <string name="retry">Try again</string>
    <string name="clear">Clear the text</string>
    <string name="copy">Copy the translation</string>
    <string name="copied">Copied</string>
    <string name="not_sent">Android refused the text. Select a part of it and try again.</string>
    <string name="share">Share the translation</string>
    <string name="replace">Replace selection</string>
    <string name="bundled_model">Built-in model</string>
    <string name="opening">Opening the model…</string>
    <string name="open_model">Open model</string>
    <string name="use_bundled">Use the built-in model</string>
</resources>
