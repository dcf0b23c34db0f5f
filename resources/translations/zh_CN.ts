<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
    <name>Chat</name>
    <message>
        <source>System</source>
        <translation>系统</translation>
    </message>
    <message>
        <source>You</source>
        <translation>你</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>Copy this message</source>
        <translation>复制此消息</translation>
    </message>
    <message>
        <source>Edit on a new branch</source>
        <translation>在新分支上编辑</translation>
    </message>
    <message>
        <source>Write another reply</source>
        <translation>重新生成回复</translation>
    </message>
    <message>
        <source>Go on writing</source>
        <translation>继续生成</translation>
    </message>
    <message>
        <source>Next branch</source>
        <translation>下一个分支</translation>
    </message>
    <message>
        <source>Previous branch</source>
        <translation>上一个分支</translation>
    </message>
    <message>
        <source>Show or hide the thinking</source>
        <translation>显示或隐藏思考过程</translation>
    </message>
    <message>
        <source>Copy the code</source>
        <translation>复制代码</translation>
    </message>
    <message>
        <source>cut off</source>
        <translation>已截断</translation>
    </message>
    <message>
        <source>stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>paused</source>
        <translation>已暂停</translation>
    </message>
    <message>
        <source>context full</source>
        <translation>上下文已满</translation>
    </message>
    <message>
        <source>failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>with edits</source>
        <translation>有干预</translation>
    </message>
    <message>
        <source>%1 tok/s</source>
        <translation>%1 词元/秒</translation>
    </message>
    <message>
        <source>Thinking…</source>
        <translation>正在思考…</translation>
    </message>
    <message>
        <source>Thinking</source>
        <translation>思考过程</translation>
    </message>
</context>
<context>
    <name>Core</name>
    <message>
        <source>Another copy of Lamella is holding the folder.</source>
        <translation>另一个 Lamella 实例正占用此文件夹。</translation>
    </message>
    <message>
        <source>cannot be moved ({}).</source>
        <translation>无法移动（{}）。</translation>
    </message>
    <message>
        <source>Check the folder&apos;s permissions.</source>
        <translation>请检查文件夹的权限。</translation>
    </message>
    <message>
        <source>No model is open.</source>
        <translation>尚未打开模型。</translation>
    </message>
    <message>
        <source>Open the one that is to read the messages.</source>
        <translation>请打开要读取这些消息的模型。</translation>
    </message>
    <message>
        <source>A real but tiny Llama, trained only on word games with about 200 words and numbers. It can repeat a list, sort it, or look up a key, and knows nothing else.</source>
        <translation>一个真实但很小的 Llama，只用约 200 个英文单词和数字的文字游戏训练过。它能复述列表、排序或查找钥匙，其他一概不知。</translation>
    </message>
    <message>
        <source>The sample model after its first 400 steps of training. It knows what an answer looks like, but gets only about half of them right, and loses its way in a long chat.</source>
        <translation>训练了最初 400 步的示例模型。它知道回答应该是什么样子，但只能答对约一半，对话一长就会迷失。</translation>
    </message>
    <message>
        <source>A temporary folder could not be made: {}.</source>
        <translation>无法创建临时文件夹：{}。</translation>
    </message>
    <message>
        <source>Set TMPDIR to a folder that can be written to.</source>
        <translation>请把 TMPDIR 设为可写的文件夹。</translation>
    </message>
    <message>
        <source>Those figures are no longer on show.</source>
        <translation>那些数据已不再显示。</translation>
    </message>
    <message>
        <source>Run the tool again.</source>
        <translation>请重新运行此工具。</translation>
    </message>
    <message>
        <source>At most {} scenarios can be pinned.</source>
        <translation>最多只能固定 {} 个方案。</translation>
    </message>
    <message>
        <source>Remove some first.</source>
        <translation>请先移除一些。</translation>
    </message>
    <message>
        <source>These figures are no longer on show.</source>
        <translation>这些数据已不再显示。</translation>
    </message>
    <message>
        <source>Select them again, and then export them.</source>
        <translation>请重新选择，然后再导出。</translation>
    </message>
    <message>
        <source>No token is selected any more.</source>
        <translation>已没有选中的词元。</translation>
    </message>
    <message>
        <source>The heads have not been scored yet.</source>
        <translation>尚未为各头评分。</translation>
    </message>
    <message>
        <source>Press Find first.</source>
        <translation>请先按“查找”。</translation>
    </message>
    <message>
        <source>does not name a format for a picture.</source>
        <translation>未指明图片格式。</translation>
    </message>
    <message>
        <source>End its name with .png or .svg.</source>
        <translation>文件名请以 .png 或 .svg 结尾。</translation>
    </message>
    <message>
        <source>The benchmark needs {} tokens of context, and the context is {}.</source>
        <translation>基准测试需要 {} 个词元的上下文，而当前为 {}。</translation>
    </message>
    <message>
        <source>Use a longer context or fewer tokens.</source>
        <translation>请使用更长的上下文或更少的词元。</translation>
    </message>
    <message>
        <source>{} answers are out of range.</source>
        <translation>回答数 {} 超出范围。</translation>
    </message>
    <message>
        <source>Ask for 1 to {}.</source>
        <translation>请在 1 到 {} 之间选择。</translation>
    </message>
    <message>
        <source>There is no room for an answer.</source>
        <translation>没有空间容纳回答。</translation>
    </message>
    <message>
        <source>Allow at least one token.</source>
        <translation>请至少允许一个词元。</translation>
    </message>
    <message>
        <source>The prompt fills the context: shorten it, or enlarge the context.</source>
        <translation>提示词占满了上下文：请缩短它，或扩大上下文。</translation>
    </message>
    <message>
        <source>There are no pairs: the judge prefers no one answer to all the others.</source>
        <translation>没有回答对：评判没有选出唯一的最佳回答。</translation>
    </message>
    <message>
        <source>Choose another judge.</source>
        <translation>请选择其他评判。</translation>
    </message>
    <message>
        <source>There are no pairs: all the answers are the same.</source>
        <translation>没有回答对：所有回答都相同。</translation>
    </message>
    <message>
        <source>Sample more of them, or at a higher temperature.</source>
        <translation>请多采样一些，或调高温度。</translation>
    </message>
    <message>
        <source>There is no answer {}.</source>
        <translation>没有回答 {}。</translation>
    </message>
    <message>
        <source>Choose from 0 to {}.</source>
        <translation>请在 0 到 {} 之间选择。</translation>
    </message>
    <message>
        <source>linear ×{:g}</source>
        <translation>线性 ×{:g}</translation>
    </message>
    <message>
        <source>Llama 3 ×{:g} from {:g}, bands {:g} to {:g}</source>
        <translation>Llama 3 ×{:g}，原长 {:g}，频段 {:g} 至 {:g}</translation>
    </message>
    <message>
        <source>YaRN ×{:g} from {:g}, turns {:g} to {:g}, magnitude {:g}</source>
        <translation>YaRN ×{:g}，原长 {:g}，圈数 {:g} 至 {:g}，幅度 {:g}</translation>
    </message>
    <message>
        <source>a table, up to ×{:g}</source>
        <translation>查表，最大 ×{:g}</translation>
    </message>
    <message>
        <source>none</source>
        <translation>无</translation>
    </message>
    <message>
        <source>{} in {} layers</source>
        <translation>{}，用于 {} 层</translation>
    </message>
    <message>
        <source>yes</source>
        <translation>是</translation>
    </message>
    <message>
        <source>no</source>
        <translation>否</translation>
    </message>
    <message>
        <source>Weights</source>
        <translation>权重</translation>
    </message>
    <message>
        <source>KV cache</source>
        <translation>KV 缓存</translation>
    </message>
    <message>
        <source>Arithmetic</source>
        <translation>运算</translation>
    </message>
    <message>
        <source>exact</source>
        <translation>精确</translation>
    </message>
    <message>
        <source>default</source>
        <translation>默认</translation>
    </message>
    <message>
        <source>Edited</source>
        <translation>有干预</translation>
    </message>
    <message>
        <source>Parameters</source>
        <translation>参数</translation>
    </message>
    <message>
        <source>Layers</source>
        <translation>层数</translation>
    </message>
    <message>
        <source>Hidden width</source>
        <translation>隐藏层宽度</translation>
    </message>
    <message>
        <source>FFN width</source>
        <translation>FFN 宽度</translation>
    </message>
    <message>
        <source>Query heads</source>
        <translation>查询头</translation>
    </message>
    <message>
        <source>KV heads</source>
        <translation>KV 头</translation>
    </message>
    <message>
        <source>Head size</source>
        <translation>头维度</translation>
    </message>
    <message>
        <source>Vocabulary</source>
        <translation>词表</translation>
    </message>
    <message>
        <source>Trained context</source>
        <translation>训练上下文</translation>
    </message>
    <message>
        <source>Architecture</source>
        <translation>架构</translation>
    </message>
    <message>
        <source>RoPE base</source>
        <translation>RoPE 基数</translation>
    </message>
    <message>
        <source>RoPE scaling</source>
        <translation>RoPE 缩放</translation>
    </message>
    <message>
        <source>Sliding window</source>
        <translation>滑动窗口</translation>
    </message>
    <message>
        <source>Norm epsilon</source>
        <translation>归一化 ε</translation>
    </message>
    <message>
        <source>Tied embeddings</source>
        <translation>共享嵌入</translation>
    </message>
    <message>
        <source>QKV bias</source>
        <translation>QKV 偏置</translation>
    </message>
    <message>
        <source>QK norm</source>
        <translation>QK 归一化</translation>
    </message>
    <message>
        <source>Chat template</source>
        <translation>对话模板</translation>
    </message>
    <message>
        <source>End tokens</source>
        <translation>结束词元</translation>
    </message>
    <message>
        <source>{} has no token {}.</source>
        <translation>{} 没有词元 {}。</translation>
    </message>
    <message>
        <source>Beta must be above 0 and at most {}.</source>
        <translation>β 必须大于 0 且不超过 {}。</translation>
    </message>
    <message>
        <source>{} is usual.</source>
        <translation>常用值为 {}。</translation>
    </message>
    <message>
        <source>under a second</source>
        <translation>不到 1 秒</translation>
    </message>
    <message>
        <source>about {} s</source>
        <translation>约 {} 秒</translation>
    </message>
    <message>
        <source>about {} min</source>
        <translation>约 {} 分钟</translation>
    </message>
    <message>
        <source>about {:.1f} h</source>
        <translation>约 {:.1f} 小时</translation>
    </message>
    <message>
        <source>{} of layer {}</source>
        <translation>第 {1} 层的 {0}</translation>
    </message>
    <message>
        <source>bias</source>
        <translation>偏置</translation>
    </message>
    <message>
        <source>edits</source>
        <translation>干预</translation>
    </message>
    <message>
        <source>{}, edits</source>
        <translation>{}、干预</translation>
    </message>
    <message>
        <source>The flow cannot be traced: the model&apos;s numbers are not finite.</source>
        <translation>无法追踪信息流：模型的数值不是有限数。</translation>
    </message>
    <message>
        <source>The Block page shows where they overflow.</source>
        <translation>“模块”页会显示它们在哪里溢出。</translation>
    </message>
    <message>
        <source>The flow cannot be traced through an edit of one value of {}.</source>
        <translation>信息流无法穿过对 {} 中单个值的干预进行追踪。</translation>
    </message>
    <message>
        <source>Heads cannot be scored on a single token.</source>
        <translation>只有一个词元时无法为头评分。</translation>
    </message>
    <message>
        <source>Give at least two.</source>
        <translation>请至少给出两个。</translation>
    </message>
    <message>
        <source>The tokens do not repeat, so there is nothing to copy.</source>
        <translation>词元没有重复，因此没有可复制的内容。</translation>
    </message>
    <message>
        <source>{} layers cannot be shared among {} GPUs.</source>
        <translation>{} 层无法分给 {} 块 GPU。</translation>
    </message>
    <message>
        <source>Use from 1 to {}.</source>
        <translation>请使用 1 到 {} 块。</translation>
    </message>
    <message>
        <source>{} query heads and {} KV heads cannot be shared equally among {} GPUs.</source>
        <translation>{} 个查询头和 {} 个 KV 头无法平均分给 {} 块 GPU。</translation>
    </message>
    <message>
        <source>Use one of {}, or split by layer.</source>
        <translation>请使用 {} 中的一个，或按层切分。</translation>
    </message>
    <message>
        <source>It has a tensor of the unknown type &quot;{:.40}&quot;.</source>
        <translation>它含有未知类型“{:.40}”的张量。</translation>
    </message>
    <message>
        <source>It has the unknown setting &quot;{:.100}&quot;.</source>
        <translation>它含有未知的设置“{:.100}”。</translation>
    </message>
    <message>
        <source>The {} is {}, but must be from {} to {}.</source>
        <translation>{}为 {}，但必须在 {} 到 {} 之间。</translation>
    </message>
    <message>
        <source>{} caches one latent vector for all heads, so it has no KV heads to change.</source>
        <translation>{} 为所有头缓存同一个潜向量，因此没有可更改的 KV 头。</translation>
    </message>
    <message>
        <source>trained context</source>
        <translation>训练上下文</translation>
    </message>
    <message>
        <source>quantisation&apos;s group size</source>
        <translation>量化分组大小</translation>
    </message>
    <message>
        <source>number of experts</source>
        <translation>专家数</translation>
    </message>
    <message>
        <source>number of active experts</source>
        <translation>激活的专家数</translation>
    </message>
    <message>
        <source>number of shared experts</source>
        <translation>共享专家数</translation>
    </message>
    <message>
        <source>experts&apos; FFN width</source>
        <translation>专家的 FFN 宽度</translation>
    </message>
    <message>
        <source>step between layers of experts</source>
        <translation>专家层的间隔</translation>
    </message>
    <message>
        <source>rank of Q</source>
        <translation>Q 的秩</translation>
    </message>
    <message>
        <source>rank of K and V</source>
        <translation>K 和 V 的秩</translation>
    </message>
    <message>
        <source>head size</source>
        <translation>头维度</translation>
    </message>
    <message>
        <source>size of a head&apos;s value</source>
        <translation>头的值维度</translation>
    </message>
    <message>
        <source>attention&apos;s chunk</source>
        <translation>注意力分块大小</translation>
    </message>
    <message>
        <source>step between layers that see every token</source>
        <translation>全局注意力层的间隔</translation>
    </message>
    <message>
        <source>Lamella does not plan {}.</source>
        <translation>Lamella 不能规划{}。</translation>
    </message>
    <message>
        <source>layers that follow no regular step (&quot;{}&quot;)</source>
        <translation>间隔不规则的层（“{}”）</translation>
    </message>
    <message>
        <source>weights quantised by &quot;{:.40}&quot;</source>
        <translation>用“{:.40}”量化的权重</translation>
    </message>
    <message>
        <source>{} with {} bits</source>
        <translation> {1} 比特的 {0}</translation>
    </message>
    <message>
        <source>{} weights</source>
        <translation>{} 权重</translation>
    </message>
    <message>
        <source>{} cache</source>
        <translation>{} 缓存</translation>
    </message>
    <message>
        <source>{} + {} tokens</source>
        <translation>{} + {} 个词元</translation>
    </message>
    <message>
        <source>1 chat</source>
        <translation>1 个对话</translation>
    </message>
    <message>
        <source>{} chats</source>
        <translation>{} 个对话</translation>
    </message>
    <message>
        <source>{} tokens</source>
        <translation>{} 个词元</translation>
    </message>
    <message>
        <source>{} GPUs</source>
        <translation>{} 块 GPU</translation>
    </message>
    <message>
        <source>{} GPUs by layer</source>
        <translation>{} 块 GPU，按层</translation>
    </message>
    <message>
        <source>{} GPUs by tensor</source>
        <translation>{} 块 GPU，按张量</translation>
    </message>
    <message>
        <source>{}, {}, {} cache, {} of {}, {}{}{}</source>
        <translation>{}，{}，{} 缓存，{} × {}，{}{}{}</translation>
    </message>
    <message>
        <source>Its &quot;{}&quot; is not a whole number from {} to {}.</source>
        <translation>它的“{}”不是 {} 到 {} 之间的整数。</translation>
    </message>
    <message>
        <source>Its &quot;{}&quot; is the unknown &quot;{:.40}&quot;.</source>
        <translation>它的“{}”是未知的“{:.40}”。</translation>
    </message>
    <message>
        <source>It does not hold memory scenarios.</source>
        <translation>它不含内存方案。</translation>
    </message>
    <message>
        <source>Choose a file that the Memory page or `plan` saved.</source>
        <translation>请选择由“内存”页或 `plan` 保存的文件。</translation>
    </message>
    <message>
        <source>It is in version {} of the format, and this Lamella reads version {}.</source>
        <translation>它的格式为第 {} 版，而此 Lamella 只能读取第 {} 版。</translation>
    </message>
    <message>
        <source>Open it with a newer Lamella.</source>
        <translation>请用更新的 Lamella 打开。</translation>
    </message>
    <message>
        <source>Its &quot;scenarios&quot; is not a list of 1 to {}.</source>
        <translation>它的“scenarios”不是含 1 到 {} 项的列表。</translation>
    </message>
    <message>
        <source>That KV cache is over {}, the most that Lamella plans.</source>
        <translation>该 KV 缓存超过了 Lamella 的规划上限 {}。</translation>
    </message>
    <message>
        <source>Use a shorter context or fewer chats.</source>
        <translation>请使用更短的上下文或更少的对话。</translation>
    </message>
    <message>
        <source>experts</source>
        <translation>专家</translation>
    </message>
    <message>
        <source>a latent cache</source>
        <translation>潜向量缓存</translation>
    </message>
    <message>
        <source>chunked attention</source>
        <translation>分块注意力</translation>
    </message>
    <message>
        <source>a cache in {}</source>
        <translation>{} 缓存</translation>
    </message>
    <message>
        <source>several GPUs</source>
        <translation>多块 GPU</translation>
    </message>
    <message>
        <source>eviction</source>
        <translation>逐出</translation>
    </message>
    <message>
        <source>The stored formats of {} leave out one of its tensors.</source>
        <translation>{} 存储的格式遗漏了它的一个张量。</translation>
    </message>
    <message>
        <source>There is no weight format &quot;{:.40}&quot;.</source>
        <translation>没有权重格式“{:.40}”。</translation>
    </message>
    <message>
        <source>Choose one of {}.</source>
        <translation>请从以下各项中选择：{}。</translation>
    </message>
    <message>
        <source>{} and {} have different vocabularies: {}. The same ids would be different text to each, so their probabilities cannot be compared.</source>
        <translation>{} 和 {} 的词表不同：{}。相同的 ID 对两者是不同的文本，因此无法比较它们的概率。</translation>
    </message>
    <message>
        <source>Choose two models that share a tokenizer, such as a base model and its Instruct version.</source>
        <translation>请选择使用同一分词器的两个模型，例如基座模型和它的 Instruct 版本。</translation>
    </message>
    <message>
        <source>one has {} tokens and the other {}</source>
        <translation>一个有 {} 个词元，另一个有 {} 个</translation>
    </message>
    <message>
        <source>{}id {} is &quot;{}&quot; in one and &quot;{}&quot; in the other</source>
        <translation>{}ID {} 在一个中是“{}”，在另一个中是“{}”</translation>
    </message>
    <message>
        <source>{}, and </source>
        <translation>{}，而且 </translation>
    </message>
    <message>
        <source>The input is {} tokens, and the context of {} holds {}.</source>
        <translation>输入有 {} 个词元，而 {} 的上下文只能容纳 {} 个。</translation>
    </message>
    <message>
        <source>Shorten it, or enlarge the context (--context on the command line).</source>
        <translation>请缩短它，或扩大上下文（命令行中为 --context）。</translation>
    </message>
    <message>
        <source>&apos;{}&apos; is not a {}.</source>
        <translation>“{}”不是有效的{}。</translation>
    </message>
    <message>
        <source>A needle test takes 1 to {} {}s, not {}.</source>
        <translation>大海捞针测试需要 1 到 {} 个{}，而不是 {} 个。</translation>
    </message>
    <message>
        <source>length</source>
        <translation>长度</translation>
    </message>
    <message>
        <source>Write lengths from {} to {} with no comma inside them, as in 256, 1024, 4k.</source>
        <translation>长度须在 {} 到 {} 之间，数字内部不加逗号，例如 256, 1024, 4k。</translation>
    </message>
    <message>
        <source>depth</source>
        <translation>深度</translation>
    </message>
    <message>
        <source>Write depths from 0 to 1, as in 0, 0.5, 1 or 0%, 50%, 100%.</source>
        <translation>深度须在 0 到 1 之间，例如 0, 0.5, 1 或 0%, 50%, 100%。</translation>
    </message>
    <message>
        <source>The chat template of {} leaves out a reply that is given to it.</source>
        <translation>{} 的对话模板会略去给定的回复。</translation>
    </message>
    <message>
        <source>The model&apos;s template or tokenizer changes the sentence &quot;{}&quot;</source>
        <translation>模型的模板或分词器改变了句子“{}”</translation>
    </message>
    <message>
        <source>A length of {} is too short: with no filler, the test takes {} tokens.</source>
        <translation>长度 {} 太短：即使没有填充文本，测试也需要 {} 个词元。</translation>
    </message>
    <message>
        <source>Choose longer lengths.</source>
        <translation>请选择更长的长度。</translation>
    </message>
    <message>
        <source>The clean prompt has {} tokens and the corrupted one {}.</source>
        <translation>原始提示词有 {} 个词元，而受扰提示词有 {} 个。</translation>
    </message>
    <message>
        <source>Swap in words of the same length, so that their positions match.</source>
        <translation>请换用等长的词，使位置一一对应。</translation>
    </message>
    <message>
        <source>The two prompts are the same.</source>
        <translation>两条提示词相同。</translation>
    </message>
    <message>
        <source>Change a word that decides the answer.</source>
        <translation>请改动一个决定答案的词。</translation>
    </message>
    <message>
        <source>The model has no token {}.</source>
        <translation>模型没有词元 {}。</translation>
    </message>
    <message>
        <source>Its ids run from 0 to {}.</source>
        <translation>它的 ID 范围是 0 到 {}。</translation>
    </message>
    <message>
        <source>The right answer and the wrong one are the same token.</source>
        <translation>正确答案和错误答案是同一个词元。</translation>
    </message>
    <message>
        <source>Name two that differ.</source>
        <translation>请给出两个不同的答案。</translation>
    </message>
    <message>
        <source>There is nothing to recover: the right answer leads the wrong one by {:.3f} after the clean prompt, and by {:.3f} after the corrupted one.</source>
        <translation>没有可恢复的内容：正确答案对错误答案的领先量在原始提示词后为 {:.3f}，在受扰提示词后为 {:.3f}。</translation>
    </message>
    <message>
        <source>Corrupt a word that decides between the two answers.</source>
        <translation>请改动一个能在两个答案之间起决定作用的词。</translation>
    </message>
    <message>
        <source>names no end token, so an answer cannot be closed.</source>
        <translation>没有指定结束词元，因此回答无法收尾。</translation>
    </message>
    <message>
        <source>Give it an eos_token_id, or choose another model.</source>
        <translation>请为它设置 eos_token_id，或选择其他模型。</translation>
    </message>
    <message>
        <source>There is no preset &apos;{}&apos;.</source>
        <translation>没有预设“{}”。</translation>
    </message>
    <message>
        <source>Quick anywhere. Its mistakes are easy to trace.</source>
        <translation>在哪里都很快。它的错误容易追查。</translation>
    </message>
    <message>
        <source>Thinks before it answers, on a small laptop.</source>
        <translation>先思考再回答，小型笔记本即可运行。</translation>
    </message>
    <message>
        <source>Light everyday chat, on the plain Llama block.</source>
        <translation>轻量的日常对话，采用标准的 Llama 模块。</translation>
    </message>
    <message>
        <source>A strong all-rounder for its size. Answers at once.</source>
        <translation>同等规模中的全能型选手。直接作答。</translation>
    </message>
    <message>
        <source>A common subject of interpretability research.</source>
        <translation>可解释性研究的常用对象。</translation>
    </message>
    <message>
        <source>Thinks first: mathematics, code, many languages.</source>
        <translation>先思考：擅长数学、代码和多种语言。</translation>
    </message>
    <message>
        <source>The ablest here. Slow without a large GPU.</source>
        <translation>这里能力最强的。没有大显存 GPU 会很慢。</translation>
    </message>
    <message>
        <source>does not name a format for one tensor.</source>
        <translation>未指明单个张量的格式。</translation>
    </message>
    <message>
        <source>End its name with .npy or .csv.</source>
        <translation>文件名请以 .npy 或 .csv 结尾。</translation>
    </message>
    <message>
        <source>There is no device &quot;{}&quot;.</source>
        <translation>没有设备“{}”。</translation>
    </message>
    <message>
        <source>This processor can be cpu{}.</source>
        <translation>此处理器可用作 cpu{}。</translation>
    </message>
    <message>
        <source>The system would not start {} threads.</source>
        <translation>系统无法启动 {} 个线程。</translation>
    </message>
    <message>
        <source>Ask for fewer (--threads).</source>
        <translation>请减少线程数（--threads）。</translation>
    </message>
    <message>
        <source>LAMELLA_KERNELS has the unknown word &quot;{}&quot;.</source>
        <translation>LAMELLA_KERNELS 含有未知的词“{}”。</translation>
    </message>
    <message>
        <source>Separate these with spaces: no-integer-dots, no-matrix-cores, no-matrix-cores-2, discrete, integrated.</source>
        <translation>请用空格分隔以下各项：no-integer-dots、no-matrix-cores、no-matrix-cores-2、discrete、integrated。</translation>
    </message>
    <message>
        <source>{} offers no suitable kind of memory.</source>
        <translation>{} 没有合适的内存类型。</translation>
    </message>
    <message>
        <source>Choose another device.</source>
        <translation>请选择其他设备。</translation>
    </message>
    <message>
        <source>There is no room for {} ({}) on {}: {}. Use a shorter input, a smaller model or another device, or close other programs.</source>
        <translation>{2} 上没有空间容纳{0}（{1}）：{3}。请使用更短的输入、更小的模型或其他设备，或关闭其他程序。</translation>
    </message>
    <message>
        <source>it allocates at most {} at once</source>
        <translation>它单次最多分配 {}</translation>
    </message>
    <message>
        <source>Lamella already holds {}</source>
        <translation>Lamella 已占用 {}</translation>
    </message>
    <message>
        <source>Use the processor (--device cpu), or install your GPU&apos;s Vulkan driver. For AMD and Intel on Debian and Ubuntu: `sudo apt install libvulkan1 mesa-vulkan-drivers`.</source>
        <translation>请使用处理器（--device cpu），或安装 GPU 的 Vulkan 驱动程序。Debian 和 Ubuntu 上的 AMD 与 Intel：`sudo apt install libvulkan1 mesa-vulkan-drivers`。</translation>
    </message>
    <message>
        <source> {} lacks {}.</source>
        <translation> {} 缺少 {}。</translation>
    </message>
    <message>
        <source>No usable Vulkan device was found.</source>
        <translation>未找到可用的 Vulkan 设备。</translation>
    </message>
    <message>
        <source>Choose from auto, cpu{}.</source>
        <translation>可选：auto, cpu{}。</translation>
    </message>
    <message>
        <source>No Vulkan driver was found.</source>
        <translation>未找到 Vulkan 驱动程序。</translation>
    </message>
    <message>
        <source>The Vulkan device failed ({}).</source>
        <translation>Vulkan 设备出错（{}）。</translation>
    </message>
    <message>
        <source>Try again; if it recurs, update the graphics driver or choose another device.</source>
        <translation>请重试；如果再次发生，请更新显卡驱动程序或选择其他设备。</translation>
    </message>
    <message>
        <source>the KV cache to grow</source>
        <translation>增长的 KV 缓存</translation>
    </message>
    <message>
        <source>{} has no clock that can time an operation.</source>
        <translation>{} 没有可为算子计时的时钟。</translation>
    </message>
    <message>
        <source>the workspace</source>
        <translation>工作区</translation>
    </message>
    <message>
        <source>the logits and inspected values</source>
        <translation>要查看的数值和 logits</translation>
    </message>
    <message>
        <source>the transfer buffer</source>
        <translation>传输缓冲区</translation>
    </message>
    <message>
        <source>the weights</source>
        <translation>权重</translation>
    </message>
    <message>
        <source>is larger than 256 MiB, the limit for a text file.</source>
        <translation>超过了文本文件的上限 256 MiB。</translation>
    </message>
    <message>
        <source>Check that it is the right file.</source>
        <translation>请检查是否选对了文件。</translation>
    </message>
    <message>
        <source>cannot be read ({}).</source>
        <translation>无法读取（{}）。</translation>
    </message>
    <message>
        <source>Check the path and its permissions.</source>
        <translation>请检查路径及其权限。</translation>
    </message>
    <message>
        <source>is not valid JSON ({}).</source>
        <translation>不是有效的 JSON（{}）。</translation>
    </message>
    <message>
        <source>Correct it and save it as UTF-8, or download it again.</source>
        <translation>请修正后以 UTF-8 保存，或重新下载。</translation>
    </message>
    <message>
        <source>is a Git LFS pointer, not the file itself.</source>
        <translation>是 Git LFS 指针，而不是文件本身。</translation>
    </message>
    <message>
        <source>Run `git lfs pull` in its folder.</source>
        <translation>请在它的文件夹中运行 `git lfs pull`。</translation>
    </message>
    <message>
        <source>The system refused another {} of memory.</source>
        <translation>系统拒绝再分配 {} 内存。</translation>
    </message>
    <message>
        <source>Use a shorter input or a smaller model, or close other programs.</source>
        <translation>请使用更短的输入或更小的模型，或关闭其他程序。</translation>
    </message>
    <message>
        <source>cannot hold a temporary file of {}: {}.</source>
        <translation>无法容纳 {} 的临时文件：{}。</translation>
    </message>
    <message>
        <source>Make room there, set TMPDIR to another folder, or use a shorter input.</source>
        <translation>请在那里腾出空间，把 TMPDIR 设为其他文件夹，或使用更短的输入。</translation>
    </message>
    <message>
        <source>it is not a plain file</source>
        <translation>它不是普通文件</translation>
    </message>
    <message>
        <source>cannot be written ({}).</source>
        <translation>无法写入（{}）。</translation>
    </message>
    <message>
        <source>Check that its folder exists, is writable and has room.</source>
        <translation>请确认它的文件夹存在、可写且有空间。</translation>
    </message>
    <message>
        <source>&quot;{}&quot; is not a list</source>
        <translation>“{}”不是列表</translation>
    </message>
    <message>
        <source>This chat uses {}, which this Lamella lacks. Update Lamella to go on with it.</source>
        <translation>此对话用到了 {}，而此版本的 Lamella 不支持。请更新 Lamella 后再继续。</translation>
    </message>
    <message>
        <source>A newer Lamella saved this chat, in format {}. Update Lamella to go on with it.</source>
        <translation>此对话由更新的 Lamella 以格式 {} 保存。请更新 Lamella 后再继续。</translation>
    </message>
    <message>
        <source>it is not a Lamella chat</source>
        <translation>它不是 Lamella 对话</translation>
    </message>
    <message>
        <source>cannot be shown.</source>
        <translation>无法显示。</translation>
    </message>
    <message>
        <source>is damaged ({}).</source>
        <translation>已损坏（{}）。</translation>
    </message>
    <message>
        <source>It is left as it is. Mend it in a text editor, or restore it from a backup.</source>
        <translation>文件保持原样。请用文本编辑器修复，或从备份恢复。</translation>
    </message>
    <message>
        <source>{} has no chat template.</source>
        <translation>{} 没有对话模板。</translation>
    </message>
    <message>
        <source>Start a new chat to continue text.</source>
        <translation>请开始新对话来续写文本。</translation>
    </message>
    <message>
        <source>{} needs {} MiB, and the disk of {} has room for {} MiB.</source>
        <translation>{} 需要 {} MiB，而 {} 所在的磁盘只剩 {} MiB。</translation>
    </message>
    <message>
        <source>Free some space, or set HF_HUB_CACHE to a folder on another disk.</source>
        <translation>请释放一些空间，或把 HF_HUB_CACHE 设为其他磁盘上的文件夹。</translation>
    </message>
    <message>
        <source>{} is neither a folder here nor a Hub model with a config.json.</source>
        <translation>{} 既不是本机的文件夹，也不是带有 config.json 的 Hub 模型。</translation>
    </message>
    <message>
        <source>Check the spelling, and choose a repository in the transformers or GGUF format.</source>
        <translation>请检查拼写，并选择 transformers 或 GGUF 格式的仓库。</translation>
    </message>
    <message>
        <source>{} has no {}.</source>
        <translation>{} 没有 {}。</translation>
    </message>
    <message>
        <source>Choose a repository with safetensors weights and a tokenizer, or with GGUF files.</source>
        <translation>请选择带有 safetensors 权重和分词器的仓库，或带有 GGUF 文件的仓库。</translation>
    </message>
    <message>
        <source>The index of {} gives a shard a name that is not plain.</source>
        <translation>{} 的索引中有分片的名称不是普通文件名。</translation>
    </message>
    <message>
        <source>Tell the model&apos;s publisher.</source>
        <translation>请告知模型的发布者。</translation>
    </message>
    <message>
        <source>{} has no GGUF files.</source>
        <translation>{} 没有 GGUF 文件。</translation>
    </message>
    <message>
        <source>Leave out &quot;:{}&quot;, or choose a GGUF repository.</source>
        <translation>请去掉“:{}”，或选择 GGUF 仓库。</translation>
    </message>
    <message>
        <source>{} has no GGUF file in {}.</source>
        <translation>{} 没有 {} 格式的 GGUF 文件。</translation>
    </message>
    <message>
        <source>{} has several GGUF files that fit.</source>
        <translation>{} 有多个符合条件的 GGUF 文件。</translation>
    </message>
    <message>
        <source>Put one of these after the colon: {}.</source>
        <translation>请在冒号后写上其中之一：{}。</translation>
    </message>
    <message>
        <source>Choose another quantisation.</source>
        <translation>请选择其他量化格式。</translation>
    </message>
    <message>
        <source>exists already.</source>
        <translation>已存在。</translation>
    </message>
    <message>
        <source>Try again.</source>
        <translation>请重试。</translation>
    </message>
    <message>
        <source>{} has neither a config.json nor a GGUF file.</source>
        <translation>{} 既没有 config.json，也没有 GGUF 文件。</translation>
    </message>
    <message>
        <source>Choose a repository in the transformers or GGUF format.</source>
        <translation>请选择 transformers 或 GGUF 格式的仓库。</translation>
    </message>
    <message>
        <source>{} of {} is larger than 256 MiB, the limit for a text file.</source>
        <translation>{1} 的 {0} 超过了文本文件的上限 256 MiB。</translation>
    </message>
    <message>
        <source>cannot be used ({}).</source>
        <translation>无法使用（{}）。</translation>
    </message>
    <message>
        <source>Check its permissions and the free space.</source>
        <translation>请检查它的权限和剩余空间。</translation>
    </message>
    <message>
        <source>The download address is malformed.</source>
        <translation>下载地址格式有误。</translation>
    </message>
    <message>
        <source>The connection to {} failed ({}).</source>
        <translation>连接 {} 失败（{}）。</translation>
    </message>
    <message>
        <source>Check the network and try again; a download resumes where it stopped.</source>
        <translation>请检查网络后重试；下载会从中断处继续。</translation>
    </message>
    <message>
        <source>Check its permissions and the free space. HF_HUB_CACHE chooses where downloads go.</source>
        <translation>请检查它的权限和剩余空间。HF_HUB_CACHE 决定下载的存放位置。</translation>
    </message>
    <message>
        <source>There is no file or folder named &quot;{}&quot;, and no such Ollama model.</source>
        <translation>没有名为“{}”的文件或文件夹，也没有这个 Ollama 模型。</translation>
    </message>
    <message>
        <source>Give a model&apos;s folder, a GGUF file, a Hub id such as HuggingFaceTB/SmolLM2-135M-Instruct, a name from `lamella-cli models`, or `sample`.</source>
        <translation>请给出模型文件夹、GGUF 文件、Hub ID（如 HuggingFaceTB/SmolLM2-135M-Instruct）、`lamella-cli models` 列出的名称，或 `sample`。</translation>
    </message>
    <message>
        <source>&quot;{}&quot; is not a Hub id.</source>
        <translation>“{}”不是 Hub ID。</translation>
    </message>
    <message>
        <source>Write it as owner/name, such as HuggingFaceTB/SmolLM2-135M-Instruct, or as owner/name:Q4_K_M.</source>
        <translation>请写作 owner/name（如 HuggingFaceTB/SmolLM2-135M-Instruct），或 owner/name:Q4_K_M。</translation>
    </message>
    <message>
        <source>Ollama has no &quot;{}&quot; here.</source>
        <translation>本机的 Ollama 没有“{}”。</translation>
    </message>
    <message>
        <source>Choose {}, or pull it with Ollama.</source>
        <translation>请选择 {}，或用 Ollama 拉取它。</translation>
    </message>
    <message>
        <source> Ollama&apos;s store in {} cannot be read: join the group that owns it.</source>
        <translation>无法读取 {} 中的 Ollama 存储：请加入拥有它的用户组。</translation>
    </message>
    <message>
        <source>Check that HF_ENDPOINT is a Hugging Face mirror and that no sign-in page is in the way.</source>
        <translation>请确认 HF_ENDPOINT 是 Hugging Face 镜像，且没有登录页面拦截。</translation>
    </message>
    <message>
        <source>{} cannot be downloaded in offline mode.</source>
        <translation>离线模式下无法下载 {}。</translation>
    </message>
    <message>
        <source>Unset HF_HUB_OFFLINE and TRANSFORMERS_OFFLINE, or choose a model that is already here.</source>
        <translation>请取消设置 HF_HUB_OFFLINE 和 TRANSFORMERS_OFFLINE，或选择本机已有的模型。</translation>
    </message>
    <message>
        <source>The server redirects {} endlessly or to an unencrypted address.</source>
        <translation>服务器把 {} 无休止地重定向，或重定向到了未加密的地址。</translation>
    </message>
    <message>
        <source>Check HF_ENDPOINT and any proxy.</source>
        <translation>请检查 HF_ENDPOINT 和代理。</translation>
    </message>
    <message>
        <source>The server&apos;s list of the files of {} cannot be read.</source>
        <translation>无法读取服务器上 {} 的文件列表。</translation>
    </message>
    <message>
        <source>the list of files</source>
        <translation>文件列表</translation>
    </message>
    <message>
        <source>The server gave no commit, checksum or size for {} of {}.</source>
        <translation>服务器没有给出 {1} 中 {0} 的提交、校验和或大小。</translation>
    </message>
    <message>
        <source>The server mixes two versions of {}.</source>
        <translation>服务器混用了 {} 的两个版本。</translation>
    </message>
    <message>
        <source>Try again later.</source>
        <translation>请稍后重试。</translation>
    </message>
    <message>
        <source>{} of {} does not match its checksum.</source>
        <translation>{1} 的 {0} 与校验和不符。</translation>
    </message>
    <message>
        <source>Try again later, or through another network or mirror.</source>
        <translation>请稍后重试，或换用其他网络或镜像。</translation>
    </message>
    <message>
        <source>The server sent too little of {} of {}.</source>
        <translation>服务器发送的 {1} 的 {0} 不完整。</translation>
    </message>
    <message>
        <source>The server sent more of {} than the size it gave.</source>
        <translation>服务器发送的 {} 超过了它声明的大小。</translation>
    </message>
    <message>
        <source>(HTTP {}{})</source>
        <translation>（HTTP {}{}）</translation>
    </message>
    <message>
        <source>{} is gated {}.</source>
        <translation>{} 需要申请访问{}。</translation>
    </message>
    <message>
        <source>Accept its terms at https://huggingface.co/{}, and set HF_TOKEN to a token that may read gated repositories.</source>
        <translation>请在 https://huggingface.co/{} 接受其条款，并把 HF_TOKEN 设为可读取受限仓库的令牌。</translation>
    </message>
    <message>
        <source>{} is neither a folder here nor a model that the Hub offers you {}.</source>
        <translation>{} 既不是本机的文件夹，也不是 Hub 向你提供的模型{}。</translation>
    </message>
    <message>
        <source>Check the spelling; for a private model, set HF_TOKEN.</source>
        <translation>请检查拼写；私有模型需要设置 HF_TOKEN。</translation>
    </message>
    <message>
        <source>Check the spelling, and that your Hugging Face token is valid for it.</source>
        <translation>请检查拼写，并确认你的 Hugging Face 令牌对它有效。</translation>
    </message>
    <message>
        <source>The server did not send {} of {} {}.</source>
        <translation>服务器没有发送 {1} 的 {0}{2}。</translation>
    </message>
    <message>
        <source>Check the model&apos;s page on the Hub.</source>
        <translation>请查看该模型在 Hub 上的页面。</translation>
    </message>
    <message>
        <source>HF_ENDPOINT is not a web address.</source>
        <translation>HF_ENDPOINT 不是网址。</translation>
    </message>
    <message>
        <source>Begin it with https://, or unset it.</source>
        <translation>请以 https:// 开头，或取消设置。</translation>
    </message>
    <message>
        <source>The Hugging Face token is not one word of plain letters.</source>
        <translation>Hugging Face 令牌不是由普通字符组成的单个词。</translation>
    </message>
    <message>
        <source>Put only the token in HF_TOKEN, or in the token file, saved as UTF-8.</source>
        <translation>请在 HF_TOKEN 或令牌文件（以 UTF-8 保存）中只放入令牌本身。</translation>
    </message>
    <message>
        <source>Check that the configuration and the weights belong to the same model.</source>
        <translation>请确认配置和权重属于同一个模型。</translation>
    </message>
    <message>
        <source>stores {} as {:.40}, which Lamella does not read.</source>
        <translation>把 {} 存储为 Lamella 无法读取的 {:.40}。</translation>
    </message>
    <message>
        <source>Choose a file in Q2_K to Q6_K, Q4_0 to Q8_0, IQ4_NL, IQ4_XS, F16, BF16 or F32.</source>
        <translation>请选择 Q2_K 至 Q6_K、Q4_0 至 Q8_0、IQ4_NL、IQ4_XS、F16、BF16 或 F32 格式的文件。</translation>
    </message>
    <message>
        <source>Choose safetensors in F32, F16 or BF16, or a GGUF file.</source>
        <translation>请选择 F32、F16 或 BF16 格式的 safetensors，或 GGUF 文件。</translation>
    </message>
    <message>
        <source>has {} in the shape {}, where {} implies {}.</source>
        <translation>其中 {} 的形状为 {}，而根据 {} 应为 {}。</translation>
    </message>
    <message>
        <source>its header</source>
        <translation>文件头</translation>
    </message>
    <message>
        <source>gives {} {} bytes, but its shape needs {}.</source>
        <translation>给 {} 分配了 {} 字节，但它的形状需要 {} 字节。</translation>
    </message>
    <message>
        <source>Download it again.</source>
        <translation>请重新下载。</translation>
    </message>
    <message>
        <source>holds {:.200}, and so does {}.</source>
        <translation>含有 {:.200}，而 {} 中也有。</translation>
    </message>
    <message>
        <source>Check that all the shards come from one copy of the model.</source>
        <translation>请确认所有分片都来自同一份模型。</translation>
    </message>
    <message>
        <source>has no tensor {}.</source>
        <translation>没有张量 {}。</translation>
    </message>
    <message>
        <source>holds {:.200}, which this {} model does not use.</source>
        <translation>含有 {:.200}，而此 {} 模型用不到它。</translation>
    </message>
    <message>
        <source>is cut short: it has {} bytes, and its header asks for at least {}.</source>
        <translation>不完整：只有 {} 字节，而文件头要求至少 {} 字节。</translation>
    </message>
    <message>
        <source>RoPE that differs by layer type</source>
        <translation>随层类型而异的 RoPE</translation>
    </message>
    <message>
        <source>RoPE scaling of the type &quot;{}&quot;</source>
        <translation>“{}”类型的 RoPE 缩放</translation>
    </message>
    <message>
        <source>layers of the type &quot;{}&quot;</source>
        <translation>“{}”类型的层</translation>
    </message>
    <message>
        <source>Its &quot;layer_types&quot; does not have one entry for each of the {} layers.</source>
        <translation>它的“layer_types”没有为 {} 层各给出一项。</translation>
    </message>
    <message>
        <source>the activation &quot;{}&quot;</source>
        <translation>激活函数“{}”</translation>
    </message>
    <message>
        <source>projections with a bias (&quot;{}&quot;)</source>
        <translation>带偏置的投影（“{}”）</translation>
    </message>
    <message>
        <source>attention that looks ahead (&quot;is_causal&quot;)</source>
        <translation>能看到后文的注意力（“is_causal”）</translation>
    </message>
    <message>
        <source>Lamella does not run quantised safetensors (&quot;quantization_config&quot;).</source>
        <translation>Lamella 不能运行量化的 safetensors（“quantization_config”）。</translation>
    </message>
    <message>
        <source>Choose the model&apos;s unquantised repository, or a GGUF file of it.</source>
        <translation>请选择该模型未量化的仓库，或它的 GGUF 文件。</translation>
    </message>
    <message>
        <source>the architecture &quot;{}&quot;</source>
        <translation>“{}”架构</translation>
    </message>
    <message>
        <source>must name safetensors files in its own folder, under &quot;weight_map&quot;.</source>
        <translation>必须在“weight_map”下列出同一文件夹中的 safetensors 文件。</translation>
    </message>
    <message>
        <source>Download it again, or tell the model&apos;s publisher.</source>
        <translation>请重新下载，或告知模型的发布者。</translation>
    </message>
    <message>
        <source>has no config.json and no GGUF file.</source>
        <translation>既没有 config.json，也没有 GGUF 文件。</translation>
    </message>
    <message>
        <source>Choose a GGUF file, or a Hugging Face folder with config.json, a tokenizer and safetensors weights.</source>
        <translation>请选择 GGUF 文件，或含有 config.json、分词器和 safetensors 权重的 Hugging Face 文件夹。</translation>
    </message>
    <message>
        <source>is missing, and the shards beside it need it.</source>
        <translation>不存在，而旁边的分片需要它。</translation>
    </message>
    <message>
        <source>has no model.safetensors.</source>
        <translation>没有 model.safetensors。</translation>
    </message>
    <message>
        <source>Download the model&apos;s safetensors weights into it; Lamella reads no .bin or .pth files.</source>
        <translation>请把模型的 safetensors 权重下载到其中；Lamella 不读取 .bin 或 .pth 文件。</translation>
    </message>
    <message>
        <source>is missing, though the model&apos;s index names it.</source>
        <translation>不存在，但模型的索引列出了它。</translation>
    </message>
    <message>
        <source>has a damaged header: {}.</source>
        <translation>文件头已损坏：{}。</translation>
    </message>
    <message>
        <source>it claims to be over the limit of 100 MB</source>
        <translation>它声明的大小超过了上限 100 MB</translation>
    </message>
    <message>
        <source>it claims {} {}, and the limit is {}</source>
        <translation>它声明了 {} 个{}，而上限为 {}</translation>
    </message>
    <message>
        <source>a value has the unknown type {}</source>
        <translation>某个值的类型 {} 未知</translation>
    </message>
    <message>
        <source>it holds a list of lists</source>
        <translation>它含有嵌套的列表</translation>
    </message>
    <message>
        <source>is empty.</source>
        <translation>是空文件。</translation>
    </message>
    <message>
        <source>is not a GGUF file.</source>
        <translation>不是 GGUF 文件。</translation>
    </message>
    <message>
        <source>Download it again, or choose a GGUF file or a Hugging Face folder.</source>
        <translation>请重新下载，或选择 GGUF 文件或 Hugging Face 文件夹。</translation>
    </message>
    <message>
        <source>is a big-endian GGUF file.</source>
        <translation>是大端序的 GGUF 文件。</translation>
    </message>
    <message>
        <source>is GGUF version {}.</source>
        <translation>是第 {} 版的 GGUF。</translation>
    </message>
    <message>
        <source>Choose a little-endian file in version 2 or 3.</source>
        <translation>请选择第 2 或第 3 版的小端序文件。</translation>
    </message>
    <message>
        <source>it has the key &quot;{:.200}&quot; twice</source>
        <translation>键“{:.200}”出现了两次</translation>
    </message>
    <message>
        <source>entries in a list</source>
        <translation>列表项</translation>
    </message>
    <message>
        <source>the tensor {:.200} {}</source>
        <translation>张量 {:.200} {}</translation>
    </message>
    <message>
        <source>appears twice</source>
        <translation>出现了两次</translation>
    </message>
    <message>
        <source>axes for a tensor</source>
        <translation>张量维度</translation>
    </message>
    <message>
        <source>claims an impossible size of {}</source>
        <translation>声明了不可能的大小 {}</translation>
    </message>
    <message>
        <source>has rows that are not whole blocks of {}</source>
        <translation>的行不是完整的 {} 块</translation>
    </message>
    <message>
        <source>its alignment is not a power of two</source>
        <translation>它的对齐值不是 2 的幂</translation>
    </message>
    <message>
        <source>the tensor at offset {} is out of place</source>
        <translation>偏移 {} 处的张量位置不对</translation>
    </message>
    <message>
        <source>Its &quot;{}&quot; is not a list of the right type.</source>
        <translation>它的“{}”不是类型正确的列表。</translation>
    </message>
    <message>
        <source>holds a vocabulary and no weights.</source>
        <translation>只有词表，没有权重。</translation>
    </message>
    <message>
        <source>Choose the model&apos;s full GGUF file.</source>
        <translation>请选择模型完整的 GGUF 文件。</translation>
    </message>
    <message>
        <source>YaRN with an extrapolation factor</source>
        <translation>带外推系数的 YaRN</translation>
    </message>
    <message>
        <source>{} together with other RoPE scaling</source>
        <translation>同时使用 {} 和其他 RoPE 缩放的模型</translation>
    </message>
    <message>
        <source>Its {} is not {} F32 numbers.</source>
        <translation>它的 {} 不是 {} 个 F32 数。</translation>
    </message>
    <message>
        <source>partial RoPE (&quot;rope.dimension_count&quot; is not the head size)</source>
        <translation>部分 RoPE（“rope.dimension_count”不等于头维度）</translation>
    </message>
    <message>
        <source>RoPE scaling of the type &quot;{:.40}&quot;</source>
        <translation>“{:.40}”类型的 RoPE 缩放</translation>
    </message>
    <message>
        <source>It is a Llama 3.1 or later without the RoPE scaling in {}.</source>
        <translation>它是 Llama 3.1 或更新的模型，却缺少 {} 中的 RoPE 缩放。</translation>
    </message>
    <message>
        <source>Download a copy that was converted after July 2024.</source>
        <translation>请下载 2024 年 7 月之后转换的版本。</translation>
    </message>
    <message>
        <source>a model with the setting &quot;{:.200}&quot;</source>
        <translation>带有设置“{:.200}”的模型</translation>
    </message>
    <message>
        <source>It holds no model: its &quot;general.type&quot; is &quot;{:.40}&quot;.</source>
        <translation>它不含模型：其“general.type”为“{:.40}”。</translation>
    </message>
    <message>
        <source>Choose the model&apos;s own file. An adapter has to be merged into it first.</source>
        <translation>请选择模型本身的文件。适配器须先合并到模型中。</translation>
    </message>
    <message>
        <source>the architecture &quot;{:.40}&quot;</source>
        <translation>“{:.40}”架构</translation>
    </message>
    <message>
        <source>a mixture of {} experts</source>
        <translation>含 {} 个专家的混合专家模型</translation>
    </message>
    <message>
        <source>attention that looks ahead (&quot;attention.causal&quot;)</source>
        <translation>能看到后文的注意力（“attention.causal”）</translation>
    </message>
    <message>
        <source>keys and values of different sizes</source>
        <translation>键和值维度不同的模型</translation>
    </message>
    <message>
        <source>a Qwen file that states a sliding window but not which layers have it</source>
        <translation>声明了滑动窗口却未指明用于哪些层的 Qwen 文件</translation>
    </message>
    <message>
        <source>is shard {} of {}, but is not named as one.</source>
        <translation>是 {1} 个分片中的第 {0} 个，但文件名不符合分片的格式。</translation>
    </message>
    <message>
        <source>Give it back a name that ends in -{:05}-of-{:05}.gguf, beside the others.</source>
        <translation>请把文件名改回以 -{:05}-of-{:05}.gguf 结尾，并与其他分片放在一起。</translation>
    </message>
    <message>
        <source>is one of {} shards, and its folder is missing {}.</source>
        <translation>是 {} 个分片之一，而它的文件夹中缺少 {}。</translation>
    </message>
    <message>
        <source>Download them all into one folder.</source>
        <translation>请把它们全部下载到同一个文件夹。</translation>
    </message>
    <message>
        <source>is not shard {} of the same {} as the others.</source>
        <translation>不是同一组 {1} 个分片中的第 {0} 个。</translation>
    </message>
    <message>
        <source>counts {} tensors, and its shards hold {}.</source>
        <translation>声明了 {} 个张量，而各分片中共有 {} 个。</translation>
    </message>
    <message>
        <source>is a folder whose tokenizer states its own pre-tokenizer.</source>
        <translation>是文件夹，其分词器已指明自己的预分词器。</translation>
    </message>
    <message>
        <source>Leave out --pre-tokenizer, which is for GGUF files.</source>
        <translation>请去掉 --pre-tokenizer，它只用于 GGUF 文件。</translation>
    </message>
    <message>
        <source>holds {} GGUF models: {}.</source>
        <translation>含有 {} 个 GGUF 模型：{}。</translation>
    </message>
    <message>
        <source>Choose one of the files.</source>
        <translation>请选择其中一个文件。</translation>
    </message>
    <message>
        <source>Its context length is {}, but must be from 1 to {}.</source>
        <translation>它的上下文长度为 {}，但必须在 1 到 {} 之间。</translation>
    </message>
    <message>
        <source>Its RoPE base and scaling do not give frequencies above 0.</source>
        <translation>它的 RoPE 基数和缩放得不出大于 0 的频率。</translation>
    </message>
    <message>
        <source>A layer&apos;s &quot;digest&quot; is not a SHA-256.</source>
        <translation>有一层的“digest”不是 SHA-256。</translation>
    </message>
    <message>
        <source>Pull the model again with Ollama.</source>
        <translation>请用 Ollama 重新拉取模型。</translation>
    </message>
    <message>
        <source>has a layer that Lamella does not apply: &quot;{:.100}&quot;.</source>
        <translation>含有 Lamella 不会应用的层：“{:.100}”。</translation>
    </message>
    <message>
        <source>To run the model without it, open {}.</source>
        <translation>要在没有它的情况下运行模型，请打开 {}。</translation>
    </message>
    <message>
        <source>has {} GGUF model layers, where Lamella needs one.</source>
        <translation>有 {} 个 GGUF 模型层，而 Lamella 需要恰好一个。</translation>
    </message>
    <message>
        <source>Choose a model that Ollama keeps on this computer as one GGUF file.</source>
        <translation>请选择 Ollama 以单个 GGUF 文件保存在本机的模型。</translation>
    </message>
    <message>
        <source>is missing.</source>
        <translation>不存在。</translation>
    </message>
    <message>
        <source>Run `ollama pull {}`.</source>
        <translation>请运行 `ollama pull {}`。</translation>
    </message>
    <message>
        <source>is not a safetensors file.</source>
        <translation>不是 safetensors 文件。</translation>
    </message>
    <message>
        <source>claims a header of {} bytes; the limit is 100 MB.</source>
        <translation>声明的文件头有 {} 字节；上限为 100 MB。</translation>
    </message>
    <message>
        <source>has a damaged header.</source>
        <translation>文件头已损坏。</translation>
    </message>
    <message>
        <source>It holds something else where an object of settings belongs.</source>
        <translation>本应是设置对象的位置含有其他内容。</translation>
    </message>
    <message>
        <source>holds something else where an object of settings belongs.</source>
        <translation>在本应是设置对象的位置含有其他内容。</translation>
    </message>
    <message>
        <source>Lamella does not run {}.</source>
        <translation>Lamella 不能运行{}。</translation>
    </message>
    <message>
        <source>Choose a dense Llama, SmolLM2, TinyLlama, Mistral, Qwen2 or Qwen3 model.</source>
        <translation>请选择稠密的 Llama、SmolLM2、TinyLlama、Mistral、Qwen2 或 Qwen3 模型。</translation>
    </message>
    <message>
        <source>Its &quot;{}{}&quot; is not {}.</source>
        <translation>它的“{}{}”无效，应为：{}。</translation>
    </message>
    <message>
        <source>It has no &quot;{}{}&quot;.</source>
        <translation>它没有“{}{}”。</translation>
    </message>
    <message>
        <source>cannot be used.</source>
        <translation>无法使用。</translation>
    </message>
    <message>
        <source>The model has no layer {}.</source>
        <translation>模型没有第 {} 层。</translation>
    </message>
    <message>
        <source>Choose one from 0 to {}.</source>
        <translation>请在 0 到 {} 之间选择。</translation>
    </message>
    <message>
        <source>The model has no {} in layer {}.</source>
        <translation>模型的第 {1} 层没有 {0}。</translation>
    </message>
    <message>
        <source>The {} is {}, but must be from 1 to {}.</source>
        <translation>{}为 {}，但必须在 1 到 {} 之间。</translation>
    </message>
    <message>
        <source>number of layers</source>
        <translation>层数</translation>
    </message>
    <message>
        <source>hidden width</source>
        <translation>隐藏层宽度</translation>
    </message>
    <message>
        <source>number of query heads</source>
        <translation>查询头数</translation>
    </message>
    <message>
        <source>number of KV heads</source>
        <translation>KV 头数</translation>
    </message>
    <message>
        <source>vocabulary</source>
        <translation>词表大小</translation>
    </message>
    <message>
        <source>{} query heads cannot be shared equally among {} KV heads.</source>
        <translation>{} 个查询头无法平均分给 {} 个 KV 头。</translation>
    </message>
    <message>
        <source>The KV heads must divide the query heads.</source>
        <translation>KV 头数必须整除查询头数。</translation>
    </message>
    <message>
        <source>The head size is {}, but RoPE turns pairs, so it must be even.</source>
        <translation>头维度为 {}，但 RoPE 成对旋转，因此它必须是偶数。</translation>
    </message>
    <message>
        <source>Embedding</source>
        <translation>嵌入</translation>
    </message>
    <message>
        <source>Residual stream</source>
        <translation>残差流</translation>
    </message>
    <message>
        <source>RMSNorm before attention</source>
        <translation>注意力之前的 RMSNorm</translation>
    </message>
    <message>
        <source>Queries</source>
        <translation>查询</translation>
    </message>
    <message>
        <source>Keys</source>
        <translation>键</translation>
    </message>
    <message>
        <source>Values</source>
        <translation>值</translation>
    </message>
    <message>
        <source>Queries after their norm</source>
        <translation>归一化后的查询</translation>
    </message>
    <message>
        <source>Keys after their norm</source>
        <translation>归一化后的键</translation>
    </message>
    <message>
        <source>Queries after RoPE</source>
        <translation>RoPE 后的查询</translation>
    </message>
    <message>
        <source>Keys after RoPE</source>
        <translation>RoPE 后的键</translation>
    </message>
    <message>
        <source>Attention scores</source>
        <translation>注意力分数</translation>
    </message>
    <message>
        <source>Attention weights</source>
        <translation>注意力权重</translation>
    </message>
    <message>
        <source>Heads&apos; outputs</source>
        <translation>各头的输出</translation>
    </message>
    <message>
        <source>Output projection</source>
        <translation>输出投影</translation>
    </message>
    <message>
        <source>Residual after attention</source>
        <translation>注意力之后的残差</translation>
    </message>
    <message>
        <source>RMSNorm before the FFN</source>
        <translation>FFN 之前的 RMSNorm</translation>
    </message>
    <message>
        <source>Gate</source>
        <translation>门控</translation>
    </message>
    <message>
        <source>Up</source>
        <translation>升维</translation>
    </message>
    <message>
        <source>Gated product</source>
        <translation>门控乘积</translation>
    </message>
    <message>
        <source>Down projection</source>
        <translation>降维投影</translation>
    </message>
    <message>
        <source>Residual after the FFN</source>
        <translation>FFN 之后的残差</translation>
    </message>
    <message>
        <source>Final RMSNorm</source>
        <translation>最后的 RMSNorm</translation>
    </message>
    <message>
        <source>Logits</source>
        <translation>Logits</translation>
    </message>
    <message>
        <source>samples with &quot;{}&quot;, which Lamella does not have.</source>
        <translation>采样时使用“{}”，而 Lamella 没有此功能。</translation>
    </message>
    <message>
        <source>Take that out of its generation_config.json, GGUF metadata or Ollama parameters.</source>
        <translation>请从它的 generation_config.json、GGUF 元数据或 Ollama 参数中去掉该项。</translation>
    </message>
    <message>
        <source>{} has no chat template, so it continues text and does not chat.</source>
        <translation>{} 没有对话模板，因此只能续写文本，不能对话。</translation>
    </message>
    <message>
        <source>Give it plain text (--prompt on the command line), or choose its Instruct version.</source>
        <translation>请给它纯文本（命令行中为 --prompt），或选择它的 Instruct 版本。</translation>
    </message>
    <message>
        <source>There is no {} {}.</source>
        <translation>不存在{} {}。</translation>
    </message>
    <message>
        <source>Steering needs two texts that differ.</source>
        <translation>引导需要两段不同的文本。</translation>
    </message>
    <message>
        <source>Give one that has what you want more of, and one that lacks it.</source>
        <translation>请给出一段含有你想增强的内容的文本，和一段不含的。</translation>
    </message>
    <message>
        <source>A steering text is longer than {} bytes.</source>
        <translation>引导文本超过了 {} 字节。</translation>
    </message>
    <message>
        <source>Shorten it: a sentence is enough.</source>
        <translation>请缩短它：一句话就够了。</translation>
    </message>
    <message>
        <source>layer</source>
        <translation>层</translation>
    </message>
    <message>
        <source>An edit&apos;s factor is {}.</source>
        <translation>某项干预的系数为 {}。</translation>
    </message>
    <message>
        <source>Choose one from -{0} to {0}.</source>
        <translation>请在 -{0} 到 {0} 之间选择。</translation>
    </message>
    <message>
        <source>head</source>
        <translation>头</translation>
    </message>
    <message>
        <source>neuron</source>
        <translation>神经元</translation>
    </message>
    <message>
        <source>No position would be hidden.</source>
        <translation>没有位置会被屏蔽。</translation>
    </message>
    <message>
        <source>Let the range end after it starts.</source>
        <translation>范围的终点须在起点之后。</translation>
    </message>
    <message>
        <source>A token always sees itself.</source>
        <translation>词元总能看到自己。</translation>
    </message>
    <message>
        <source>Choose a window of at least 1.</source>
        <translation>窗口至少为 1。</translation>
    </message>
    <message>
        <source>Window of {}</source>
        <translation>窗口 {}</translation>
    </message>
    <message>
        <source>{} and the first {}</source>
        <translation>{} 及最前 {} 个</translation>
    </message>
    <message>
        <source>Position {} hidden</source>
        <translation>屏蔽位置 {}</translation>
    </message>
    <message>
        <source>Positions {} to {} hidden</source>
        <translation>屏蔽位置 {} 至 {}</translation>
    </message>
    <message>
        <source>There are more than {} edits.</source>
        <translation>干预超过了 {} 项。</translation>
    </message>
    <message>
        <source>Edit a whole FFN or layer in place of its parts.</source>
        <translation>请干预整个 FFN 或整层，而不是逐个干预其部件。</translation>
    </message>
    <message>
        <source>off</source>
        <translation>停用</translation>
    </message>
    <message>
        <source>Head {}.{} {}</source>
        <translation>头 {}.{} {}</translation>
    </message>
    <message>
        <source>Neuron {}.{} {}</source>
        <translation>神经元 {}.{} {}</translation>
    </message>
    <message>
        <source>FFN {} {}</source>
        <translation>FFN {} {}</translation>
    </message>
    <message>
        <source>Layer {} {}</source>
        <translation>第 {} 层 {}</translation>
    </message>
    <message>
        <source>Layer {} steered {} to “{}” from “{}”</source>
        <translation>第 {0} 层引导 {1}：朝向“{2}”，远离“{3}”</translation>
    </message>
    <message>
        <source>A cache cannot be stored as {}.</source>
        <translation>缓存不能存储为 {}。</translation>
    </message>
    <message>
        <source>Use f32, f16, bf16 or q8_0.</source>
        <translation>请使用 f32、f16、bf16 或 q8_0。</translation>
    </message>
    <message>
        <source>This computer&apos;s memory</source>
        <translation>本机内存</translation>
    </message>
    <message>
        <source>{} {} has {} to spare, but the weights take {}, a cache of {} tokens {}, and the workspace {}.</source>
        <translation>{}{} 有 {} 可用，但权重占 {}，{} 个词元的缓存占 {}，工作区占 {}。</translation>
    </message>
    <message>
        <source>The weights do not fit.</source>
        <translation>装不下权重。</translation>
    </message>
    <message>
        <source>The cache does not fit.</source>
        <translation>装不下缓存。</translation>
    </message>
    <message>
        <source>A context of {} fits (--context).</source>
        <translation>可容纳长度为 {} 的上下文（--context）。</translation>
    </message>
    <message>
        <source>Put fewer layers on the GPU (--gpu-layers).</source>
        <translation>请减少放在 GPU 上的层数（--gpu-layers）。</translation>
    </message>
    <message>
        <source>Choose a smaller model, or a quantised file of this one.</source>
        <translation>请选择更小的模型，或此模型的量化文件。</translation>
    </message>
    <message>
        <source>The context must be from 1 to {} tokens.</source>
        <translation>上下文必须在 1 到 {} 个词元之间。</translation>
    </message>
    <message>
        <source>The model&apos;s numbers overflowed: a logit is not finite.</source>
        <translation>模型的数值溢出：有 logit 不是有限数。</translation>
    </message>
    <message>
        <source>Use a bf16 or f32 cache (--kv-type) or exact arithmetic (--exact), or check that the weights are sound.</source>
        <translation>请使用 bf16 或 f32 缓存（--kv-type）或精确运算（--exact），或检查权重是否完好。</translation>
    </message>
    <message>
        <source>Check that the weights are sound.</source>
        <translation>请检查权重是否完好。</translation>
    </message>
    <message>
        <source>{} values are not whole residuals of {}.</source>
        <translation>{} 个值凑不成整数个宽度为 {} 的残差。</translation>
    </message>
    <message>
        <source>The input has no tokens.</source>
        <translation>输入不含词元。</translation>
    </message>
    <message>
        <source>Give the model some text to read.</source>
        <translation>请给模型一些文本。</translation>
    </message>
    <message>
        <source>The context is full: the input has {} tokens, and it holds {}.</source>
        <translation>上下文已满：输入有 {} 个词元，而它只能容纳 {} 个。</translation>
    </message>
    <message>
        <source>Enlarge the context (--context on the command line), or start anew with less text.</source>
        <translation>请扩大上下文（命令行中为 --context），或用更少的文本重新开始。</translation>
    </message>
    <message>
        <source>There is no token at position {}: the input has {}.</source>
        <translation>位置 {} 没有词元：输入只有 {} 个。</translation>
    </message>
    <message>
        <source>Positions count from 0.</source>
        <translation>位置从 0 开始计数。</translation>
    </message>
    <message>
        <source>The cache has no row {} for layer {} and KV head {}.</source>
        <translation>缓存中第 {1} 层的 KV 头 {2} 没有第 {0} 行。</translation>
    </message>
    <message>
        <source>A sweep cannot change {} in that way.</source>
        <translation>扫描不能以这种方式改变 {}。</translation>
    </message>
    <message>
        <source>Edit the embedding, or a place inside a block.</source>
        <translation>请干预嵌入，或模块内部的位置。</translation>
    </message>
    <message>
        <source>uses {}, which Lamella does not support.</source>
        <translation>使用了 Lamella 不支持的 {}。</translation>
    </message>
    <message>
        <source>Choose a model with a tokenizer like that of Llama, Mistral, Qwen or SmolLM2.</source>
        <translation>请选择分词器与 Llama、Mistral、Qwen 或 SmolLM2 类似的模型。</translation>
    </message>
    <message>
        <source>is damaged: {}.</source>
        <translation>已损坏：{}。</translation>
    </message>
    <message>
        <source> at its line {}</source>
        <translation>在第 {} 行</translation>
    </message>
    <message>
        <source>the chat template fails{}: {}.</source>
        <translation>对话模板{}出错：{}。</translation>
    </message>
    <message>
        <source>Put a corrected chat_template.jinja in the model&apos;s folder, or give the model raw text.</source>
        <translation>请在模型文件夹中放入修正后的 chat_template.jinja，或直接给模型原始文本。</translation>
    </message>
    <message>
        <source>Get a newer conversion of the model, or give it raw text.</source>
        <translation>请获取较新转换的模型，或直接给它原始文本。</translation>
    </message>
    <message>
        <source>The role of message {} is not one word.</source>
        <translation>消息 {} 的角色不是一个单词。</translation>
    </message>
    <message>
        <source>Use system, user or assistant.</source>
        <translation>请使用 system、user 或 assistant。</translation>
    </message>
    <message>
        <source>This model&apos;s chat template leaves out message {}, whose role is &quot;{}&quot;.</source>
        <translation>此模型的对话模板会略去角色为“{1}”的消息 {0}。</translation>
    </message>
    <message>
        <source>Move its text into a user message.</source>
        <translation>请把它的文本移到用户消息中。</translation>
    </message>
    <message>
        <source>This model&apos;s chat template refuses the conversation: &quot;{}&quot;.</source>
        <translation>此模型的对话模板拒绝了这段对话：“{}”。</translation>
    </message>
    <message>
        <source>Change the messages to fit.</source>
        <translation>请相应地修改消息。</translation>
    </message>
    <message>
        <source>The model produced logits that are not finite numbers.</source>
        <translation>模型产生的 logits 不是有限数。</translation>
    </message>
    <message>
        <source>Its weights may be damaged, or may overflow 16 bits: download it again, or try --exact.</source>
        <translation>它的权重可能已损坏，或超出了 16 位的范围：请重新下载，或尝试 --exact。</translation>
    </message>
    <message>
        <source>has the field &quot;{}&quot;, which Lamella does not support.</source>
        <translation>含有 Lamella 不支持的字段“{}”。</translation>
    </message>
    <message>
        <source>has no messages.</source>
        <translation>没有消息。</translation>
    </message>
    <message>
        <source>is not a list of messages.</source>
        <translation>不是消息列表。</translation>
    </message>
    <message>
        <source>message {} needs &quot;{}&quot; as a string.</source>
        <translation>消息 {} 需要字符串类型的“{}”。</translation>
    </message>
    <message>
        <source>message {} has the field &quot;{}&quot;, which Lamella does not support.</source>
        <translation>消息 {} 含有 Lamella 不支持的字段“{}”。</translation>
    </message>
    <message>
        <source>A {} of {} is out of range.</source>
        <translation>{} 的值 {} 超出范围。</translation>
    </message>
    <message>
        <source>Use {}.</source>
        <translation>有效范围：{}。</translation>
    </message>
    <message>
        <source>has no chat template named &quot;default&quot;.</source>
        <translation>没有名为“default”的对话模板。</translation>
    </message>
    <message>
        <source>Save the one to use as chat_template.jinja beside it.</source>
        <translation>请把要用的模板另存为同一文件夹中的 chat_template.jinja。</translation>
    </message>
    <message>
        <source>has no tokenizer.json or tokenizer.model.</source>
        <translation>没有 tokenizer.json 或 tokenizer.model。</translation>
    </message>
    <message>
        <source>Save the model&apos;s tokenizer into it. Without one, it runs only on token ids (--ids).</source>
        <translation>请把模型的分词器保存到其中。没有分词器时，它只能用词元 ID 运行（--ids）。</translation>
    </message>
    <message>
        <source>holds no tokenizer.</source>
        <translation>不含分词器。</translation>
    </message>
    <message>
        <source>Convert the model with its tokenizer. Without one, it runs only on token ids (--ids).</source>
        <translation>请连同分词器一起转换模型。没有分词器时，它只能用词元 ID 运行（--ids）。</translation>
    </message>
    <message>
        <source>The text is longer than {} MiB, the most that is tokenized at once.</source>
        <translation>文本超过了单次分词的上限 {} MiB。</translation>
    </message>
    <message>
        <source>Use a part of it.</source>
        <translation>请只使用其中一部分。</translation>
    </message>
    <message>
        <source>There is no tokenizer to read text with.</source>
        <translation>没有可用于读取文本的分词器。</translation>
    </message>
    <message>
        <source>nests its values deeper than the limit of {}.</source>
        <translation>嵌套深度超过了上限 {}。</translation>
    </message>
    <message>
        <source>Check that it is the right file, or download it again.</source>
        <translation>请检查是否选对了文件，或重新下载。</translation>
    </message>
    <message>
        <source>an edit of the kind {}</source>
        <translation>类型为 {} 的干预</translation>
    </message>
    <message>
        <source>an edit with the field {}</source>
        <translation>含字段 {} 的干预</translation>
    </message>
    <message>
        <source>tokenizer.json or tokenizer.model</source>
        <translation>tokenizer.json 或 tokenizer.model</translation>
    </message>
    <message>
        <source>Check HF_ENDPOINT.</source>
        <translation>请检查 HF_ENDPOINT。</translation>
    </message>
    <message>
        <source> or </source>
        <translation> 或 </translation>
    </message>
    <message>
        <source>partial RoPE (&quot;partial_rotary_factor&quot;)</source>
        <translation>部分 RoPE（“partial_rotary_factor”）</translation>
    </message>
    <message>
        <source>true or false</source>
        <translation>true 或 false</translation>
    </message>
    <message>
        <source>text</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>a number of 0 or more</source>
        <translation>不小于 0 的数</translation>
    </message>
    <message>
        <source>a whole number from 0 to 4294967295</source>
        <translation>0 到 4294967295 之间的整数</translation>
    </message>
    <message>
        <source>This model&apos;s vocabulary cannot spell the character U+{:04X}.</source>
        <translation>此模型的词表无法表示字符 U+{:04X}。</translation>
    </message>
    <message>
        <source>Remove it from the text.</source>
        <translation>请把它从文本中删除。</translation>
    </message>
    <message>
        <source>The tokenizer&apos;s pattern cannot split this text ({}).</source>
        <translation>分词器的正则表达式无法切分这段文本（{}）。</translation>
    </message>
    <message>
        <source>Shorten its longest run of similar characters.</source>
        <translation>请缩短其中最长的一串同类字符。</translation>
    </message>
    <message>
        <source>does not describe a tokenizer ({}).</source>
        <translation>不是有效的分词器描述（{}）。</translation>
    </message>
    <message>
        <source>If the model splits text as one of these does, name it with --pre-tokenizer: {}.</source>
        <translation>如果模型切分文本的方式与以下某一种相同，请用 --pre-tokenizer 指明：{}。</translation>
    </message>
    <message>
        <source>cannot be read with the pre-tokenizer &quot;{}&quot;, which Lamella does not support.</source>
        <translation>无法读取：Lamella 不支持预分词器“{}”。</translation>
    </message>
    <message>
        <source>names no pre-tokenizer, and its vocabulary is not one that Lamella recognises.</source>
        <translation>没有指明预分词器，而 Lamella 也无法识别它的词表。</translation>
    </message>
    <message>
        <source>has a BPE vocabulary but no merges, so it was converted wrongly.</source>
        <translation>有 BPE 词表却没有合并规则，说明转换有误。</translation>
    </message>
    <message>
        <source>Convert the model again with a newer llama.cpp, or get another GGUF of it.</source>
        <translation>请用较新的 llama.cpp 重新转换模型，或换一个 GGUF 文件。</translation>
    </message>
    <message>
        <source>has a SentencePiece tokenizer, which takes no pre-tokenizer.</source>
        <translation>使用 SentencePiece 分词器，不需要预分词器。</translation>
    </message>
    <message>
        <source>Leave out --pre-tokenizer.</source>
        <translation>请去掉 --pre-tokenizer。</translation>
    </message>
    <message>
        <source>is damaged: &quot;{}&quot; is not a token id.</source>
        <translation>已损坏：“{}”不是词元 ID。</translation>
    </message>
    <message>
        <source>Write a list such as {}.</source>
        <comment>[{&quot;role&quot;: &quot;user&quot;, &quot;content&quot;: &quot;Hello&quot;}]</comment>
        <translation>请写成列表，例如 {}。</translation>
    </message>
    <message>
        <source>The window cannot open a path that is not valid UTF-8. Rename the file or its folder.</source>
        <translation>窗口无法打开不是有效 UTF-8 的路径。请重命名该文件或它所在的文件夹。</translation>
    </message>
</context>
<context>
    <name>GuideText</name>
    <message>
        <source>The token %1 enters layer %2 as %3 numbers. Read the diagram downwards: two branches leave the stream, and each comes back at a plus sign. The Down key walks it.</source>
        <translation>词元 %1 以 %3 个数的形式进入第 %2 层。从上往下看结构图：两条分支离开残差流，又各自在加号处汇入。按下方向键可逐步查看。</translation>
    </message>
    <message>
        <source>Gate, up and their product have %1 values each. The down projection returns %2.</source>
        <translation>门控、升维和它们的乘积各有 %1 个值。降维投影输出 %2 个。</translation>
    </message>
    <message>
        <source>The stream and the branch both have %1 values, so they add place by place. Attention’s branch was added in the same way, after its output projection.</source>
        <translation>残差流和分支都有 %1 个值，因此逐元素相加。注意力分支在输出投影之后，也是这样加上去的。</translation>
    </message>
    <message>
        <source>Where does a token go?</source>
        <translation>词元去了哪里？</translation>
    </message>
    <message>
        <source>Down one stream, which every block adds to.</source>
        <translation>沿残差流前进，每个模块都往里加一份。</translation>
    </message>
    <message>
        <source>Attention adds to it, and then the FFN. The FFN is wider inside, but each branch returns to the stream’s width before it is added.</source>
        <translation>先加上注意力，再加上 FFN。FFN 内部更宽，但每条分支在相加之前都会回到残差流的宽度。</translation>
    </message>
    <message>
        <source>Walk through a block</source>
        <translation>走过一个模块</translation>
    </message>
    <message>
        <source>It enters a block</source>
        <translation>进入模块</translation>
    </message>
    <message>
        <source>The FFN is wider inside</source>
        <translation>FFN 内部更宽</translation>
    </message>
    <message>
        <source>The branch is added</source>
        <translation>加上分支</translation>
    </message>
    <message>
        <source>The input has %1. After the division it has %2. The mean was divided like every value, and nothing was subtracted from it.</source>
        <translation>输入：%1。相除之后：%2。均值只是随每个值一起缩放，并没有被减去。</translation>
    </message>
    <message>
        <source>What does RMSNorm change?</source>
        <translation>RMSNorm 改变了什么？</translation>
    </message>
    <message>
        <source>The scale. It does not remove the mean.</source>
        <translation>尺度。它不减去均值。</translation>
    </message>
    <message>
        <source>It divides a copy of the stream by its root mean square, and multiplies by a learned gain. One stands before each branch.</source>
        <translation>它把残差流的副本除以其均方根，再乘以学得的增益。每条分支之前都有一个。</translation>
    </message>
    <message>
        <source>See before and after</source>
        <translation>查看前后对比</translation>
    </message>
    <message>
        <source>Before attention</source>
        <translation>注意力之前</translation>
    </message>
    <message>
        <source>Before the FFN</source>
        <translation>FFN 之前</translation>
    </message>
    <message>
        <source>RoPE stands under Q and under K. V goes straight on, and no position is added to the stream. Each dial is a pair of numbers, turned for position %1.</source>
        <translation>RoPE 位于 Q 和 K 的下方。V 直接通过，残差流中也没有加入位置。每个表盘是一对数，按位置 %1 旋转。</translation>
    </message>
    <message>
        <source>The card “Shift the positions” turns this query and a cached key further, as if their tokens came later. When both move, the score is a flat line. When only the query moves, it changes.</source>
        <translation>“平移位置”卡片把这个查询和一个缓存的键继续旋转，就像它们的词元出现得更晚。两者都移动时，分数是一条水平线；只移动查询时，分数会变化。</translation>
    </message>
    <message>
        <source>Where is position?</source>
        <translation>位置信息在哪里？</translation>
    </message>
    <message>
        <source>In the queries and keys only.</source>
        <translation>只在查询和键中。</translation>
    </message>
    <message>
        <source>RoPE turns each by an angle that grows with its position. A score sees only the angle between two, so moving both tokens alike leaves it as it was.</source>
        <translation>RoPE 把它们各自旋转一个随位置增大的角度。分数只取决于两者的夹角，所以同样地移动两个词元，分数不变。</translation>
    </message>
    <message>
        <source>Shift two tokens</source>
        <translation>平移两个词元</translation>
    </message>
    <message>
        <source>Move both tokens</source>
        <translation>两个词元都移动</translation>
    </message>
    <message>
        <source>Only Q and K are turned</source>
        <translation>只有 Q 和 K 被旋转</translation>
    </message>
    <message>
        <source>Each of the %1 neurons has a gate, an up value and their product. A bar that seems to be missing is only small: point at it to read it.</source>
        <translation>%1 个神经元各有一个门控值、一个升维值和两者的乘积。看似缺失的柱只是很小：指向它即可读出数值。</translation>
    </message>
    <message>
        <source>Is SwiGLU’s gate a choice of expert?</source>
        <translation>SwiGLU 的门控是在选择专家吗？</translation>
    </message>
    <message>
        <source>No: every neuron is computed.</source>
        <translation>不是：每个神经元都会计算。</translation>
    </message>
    <message>
        <source>The gate only scales each one. A mixture of experts, such as Llama 4, skips whole FFNs, so a token uses few of its parameters.</source>
        <translation>门控只是缩放每个神经元。Llama 4 这样的混合专家模型会跳过整个 FFN，因此每个词元只用到少量参数。</translation>
    </message>
    <message>
        <source>Look at every neuron</source>
        <translation>查看每个神经元</translation>
    </message>
    <message>
        <source>A dense gate</source>
        <translation>稠密的门控</translation>
    </message>
    <message>
        <source>Take none of it on trust</source>
        <translation>每一条都可以亲自验证</translation>
    </message>
    <message>
        <source>Each button opens a live view, set up to show its answer. It runs offline, on a sample model of its own, so your model, chat and results stay as you left them.</source>
        <translation>每个按钮都会打开一个实时视图，直接展示答案。它离线运行，使用自己的示例模型，你的模型、对话和结果都保持原样。</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
    <message>
        <source>Does a larger context setting give a longer memory?</source>
        <translation>把上下文设得更大，记忆就更长吗？</translation>
    </message>
    <message>
        <source>It gives room, not the skill to use it.</source>
        <translation>它只提供空间，不提供使用它的能力。</translation>
    </message>
    <message>
        <source>Past the length that it was trained on, a model loses a fact that is still in its cache. And finding one fact is easier than joining two.</source>
        <translation>超过训练长度后，即使事实仍在缓存中，模型也会找不到它。而且找到一条事实比串联两条更容易。</translation>
    </message>
    <message>
        <source>Hide a needle</source>
        <translation>藏一根针</translation>
    </message>
    <message>
        <source>Find one fact</source>
        <translation>找到一条事实</translation>
    </message>
    <message>
        <source>The sample was trained on %1 tokens. Up to there it finds %2 facts, and past it %3, though every token is in the cache. Click a cell to see why.</source>
        <translation>示例模型的训练长度为 %1 个词元。在此之内它找到 %2 条事实，超过之后是 %3，尽管所有词元都在缓存中。点击单元格查看原因。</translation>
    </message>
    <message>
        <source>Join two facts</source>
        <translation>串联两条事实</translation>
    </message>
    <message>
        <source>Within its %1 tokens the sample, which never learned to join facts, gets %2, and past them %3. The two rows under the map compare the tasks.</source>
        <translation>示例模型从未学过串联事实，在 %1 个词元之内答对 %2，超过之后是 %3。图下方的两行比较了这两项任务。</translation>
    </message>
    <message>
        <source>On the same tokens they first disagree at position %1, where A expects “%2” and B “%3”. The stronger a token’s tint, the further apart they are.</source>
        <translation>读入相同的词元时，它们在位置 %1 首次出现分歧：A 预测“%2”，B 预测“%3”。词元颜色越深，两者相差越大。</translation>
    </message>
    <message>
        <source>%1 and %2 match in every line of their configuration. The sample’s base is an earlier checkpoint of the same training: only the weights’ values differ.</source>
        <translation>%1 和 %2 的配置每一行都相同。示例基座是同一次训练中较早的检查点：不同的只有权重的数值。</translation>
    </message>
    <message>
        <source>Why do models with the same block differ?</source>
        <translation>模块相同的模型为什么不一样？</translation>
    </message>
    <message>
        <source>Same shapes, other weights.</source>
        <translation>形状相同，权重不同。</translation>
    </message>
    <message>
        <source>Training sets the weights. A comparison shows where a base and a tuned model part, but cannot say whether the data or the post-training did it.</source>
        <translation>权重由训练决定。对比能显示基座模型和微调后的模型在哪里出现分歧，但无法说明原因究竟在于数据还是后训练。</translation>
    </message>
    <message>
        <source>Compare two models</source>
        <translation>对比两个模型</translation>
    </message>
    <message>
        <source>Different answers</source>
        <translation>不同的回答</translation>
    </message>
    <message>
        <source>The same shapes</source>
        <translation>相同的形状</translation>
    </message>
    <message>
        <source>Does picking the best of N improve a model?</source>
        <translation>N 选一能让模型变好吗？</translation>
    </message>
    <message>
        <source>Only as far as the judge is right.</source>
        <translation>取决于评判有多准。</translation>
    </message>
    <message>
        <source>Sampling offers several answers, and a judge keeps one. Give the same answers to another judge, and another can win.</source>
        <translation>采样给出多个回答，由评判留下一个。把同样的回答交给另一种评判，胜出的可能是另一个。</translation>
    </message>
    <message>
        <source>Change the judge</source>
        <translation>更换评判</translation>
    </message>
    <message>
        <source>Judge by likelihood</source>
        <translation>按似然评判</translation>
    </message>
    <message>
        <source>Of %1 answers, the model finds %2 the likeliest: “%3”</source>
        <translation>在 %1 个回答中，模型认为 %2 最可能：“%3”</translation>
    </message>
    <message>
        <source>Judge by the DPO reward</source>
        <translation>按 DPO 奖励评判</translation>
    </message>
    <message>
        <source>Of the same %1, the one that has gained most on the reference model is %2: “%3”</source>
        <translation>在同样的 %1 个中，相对参考模型提升最多的是 %2：“%3”</translation>
    </message>
    <message>
        <source>The preferred answer goes from %1 to %2, and the rejected one from %3 to %4. The loss goes from %5 to %6. Drag a slider: only the gap between the two moves counts.</source>
        <translation>偏好回答从 %1 变为 %2，被拒回答从 %3 变为 %4。损失从 %5 变为 %6。拖动滑块：起作用的只有两者变化之差。</translation>
    </message>
    <message>
        <source>Does DPO make the preferred answer likelier?</source>
        <translation>DPO 会让偏好回答更可能吗？</translation>
    </message>
    <message>
        <source>Not always.</source>
        <translation>不一定。</translation>
    </message>
    <message>
        <source>Its loss sees only the gap between two answers. If the rejected one falls further, the loss falls even while the preferred one becomes less likely.</source>
        <translation>它的损失只看两个回答之间的差距。只要被拒回答的概率降得更多，即使偏好回答的概率也在变低，损失仍然会下降。</translation>
    </message>
    <message>
        <source>Work out the loss</source>
        <translation>算一算损失</translation>
    </message>
    <message>
        <source>Both fall, and so does the loss</source>
        <translation>两者都下降，损失也下降</translation>
    </message>
    <message>
        <source>The cache of %1 for %2 of %3 is %4. Each factor is a slider: move one, and the product follows.</source>
        <translation>%1 在 %2、每个 %3 时的缓存为 %4。每个因子都是一个滑块：移动一个，乘积随之变化。</translation>
    </message>
    <message>
        <source>%1 query heads share %2 KV heads. With a copy for every query head, the cache would be %3, not %4. Code that copies them for just the layer at work needs %5 more.</source>
        <translation>%1 个查询头共享 %2 个 KV 头。若每个查询头各存一份，缓存将是 %3，而不是 %4。只为当前层复制它们的实现需要额外的 %5。</translation>
    </message>
    <message>
        <source>Sharing KV heads cuts the cache from %1 to %2, but a step still reads %3, weights included. The ceiling goes from %4 to %5 tokens/s.</source>
        <translation>共享 KV 头把缓存从 %1 减到 %2，但算上权重，每步仍要读取 %3。速度上限从每秒 %4 个词元变为 %5 个。</translation>
    </message>
    <message>
        <source>All have %1 layers of width %2. The KV heads fell from %3 to %4, the FFN grew from %5 to %6, and the context from %7 to %8.</source>
        <translation>它们都有 %1 层，宽度为 %2。KV 头从 %3 减到 %4，FFN 从 %5 增到 %6，上下文从 %7 增到 %8。</translation>
    </message>
    <message>
        <source>Both know %1 different tokens. One was trained on texts of %2 tokens and the other on %3, with the same parameters: a vocabulary is rows of weights, and a context is rows of cache.</source>
        <translation>两者都认识 %1 种词元。参数量相同，一个用 %2 个词元的文本训练，另一个用 %3 个：词表是权重的行，上下文是缓存的行。</translation>
    </message>
    <message>
        <source>What changed from LLaMA 1 to 3.1?</source>
        <translation>从 LLaMA 1 到 3.1，变了什么？</translation>
    </message>
    <message>
        <source>The sizes, far more than the block.</source>
        <translation>主要是尺寸，模块几乎没变。</translation>
    </message>
    <message>
        <source>Fewer KV heads, a wider FFN, a larger vocabulary and a longer context. The last two are both called 128K, but one counts kinds of token and the other a text’s length.</source>
        <translation>KV 头更少，FFN 更宽，词表更大，上下文更长。后两者都叫 128K，但一个数的是词元的种类，另一个是文本的长度。</translation>
    </message>
    <message>
        <source>Set them side by side</source>
        <translation>并排比较</translation>
    </message>
    <message>
        <source>Four generations</source>
        <translation>四代模型</translation>
    </message>
    <message>
        <source>Vocabulary is not context</source>
        <translation>词表不是上下文</translation>
    </message>
    <message>
        <source>Where does a long chat’s memory go?</source>
        <translation>长对话的内存用在哪里？</translation>
    </message>
    <message>
        <source>Into a key and a value for every token.</source>
        <translation>用在每个词元的键和值上。</translation>
    </message>
    <message>
        <source>Every layer keeps them. On Llama 3.1 8B that is 1 GiB for a chat of 8K, 4 GiB for four, and 16&#xa0;GiB at 128K. A copy for every query head would take four times as much.</source>
        <translation>每一层都要保存它们。对 Llama 3.1 8B 来说，一个 8K 的对话占 1 GiB，四个占 4 GiB，128K 时占 16 GiB。若每个查询头各存一份，则是四倍。</translation>
    </message>
    <message>
        <source>Do the multiplication</source>
        <translation>动手乘一乘</translation>
    </message>
    <message>
        <source>One chat of 8K</source>
        <translation>一个 8K 的对话</translation>
    </message>
    <message>
        <source>Four chats</source>
        <translation>四个对话</translation>
    </message>
    <message>
        <source>One chat of 128K</source>
        <translation>一个 128K 的对话</translation>
    </message>
    <message>
        <source>Copies for every query head</source>
        <translation>每个查询头各存一份</translation>
    </message>
    <message>
        <source>Why is a quarter of the cache not four times the speed?</source>
        <translation>缓存降到 1/4，为何没快 4 倍？</translation>
    </message>
    <message>
        <source>Each token reads the weights too.</source>
        <translation>每个词元还要读取权重。</translation>
    </message>
    <message>
        <source>Writing is held back by the bytes that a step reads. In a short chat those are nearly all weights, so a smaller cache pays off only as the chat grows.</source>
        <translation>生成速度受限于每步读取的字节数。对话较短时，读取的几乎全是权重，所以要等对话变长，缩小缓存才见效。</translation>
    </message>
    <message>
        <source>Count the bytes read</source>
        <translation>数一数读取的字节</translation>
    </message>
    <message>
        <source>A chat of 8K</source>
        <translation>8K 的对话</translation>
    </message>
    <message>
        <source>A chat of 128K</source>
        <translation>128K 的对话</translation>
    </message>
    <message>
        <source>A real choice of experts</source>
        <translation>真正的专家选择</translation>
    </message>
    <message>
        <source>%1 is dense: a token uses all of its %2 parameters. %3 holds %4, and a token uses %5 of them.</source>
        <translation>%1 是稠密模型：每个词元用到全部 %2 参数。%3 有 %4 参数，每个词元只用其中的 %5。</translation>
    </message>
</context>
<context>
    <name>LabText</name>
    <message>
        <source>1 token</source>
        <translation>1 个词元</translation>
    </message>
    <message>
        <source>%1 tokens</source>
        <translation>%1 个词元</translation>
    </message>
    <message>
        <source>cut off</source>
        <translation>已截断</translation>
    </message>
    <message>
        <source>drawn %1 times</source>
        <translation>抽到 %1 次</translation>
    </message>
    <message>
        <source>Pick as %1</source>
        <translation>选为%1</translation>
    </message>
    <message>
        <source>Take it out of your ranking</source>
        <translation>从你的排名中移除</translation>
    </message>
    <message>
        <source>Winner</source>
        <translation>胜出</translation>
    </message>
    <message>
        <source>%1 had %2: log p = %3</source>
        <translation>%1 的概率为 %2：log p = %3</translation>
    </message>
    <message>
        <source>%1 answers, written side by side</source>
        <translation>%1 个回答，并行生成</translation>
    </message>
    <message>
        <source>%1 answers, all different</source>
        <translation>%1 个回答，各不相同</translation>
    </message>
    <message>
        <source>%1 answers, all the same</source>
        <translation>%1 个回答，完全相同</translation>
    </message>
    <message>
        <source>%1 answers, %2 different</source>
        <translation>%1 个回答，%2 种不同</translation>
    </message>
    <message>
        <source>%1 prompt tokens, read once</source>
        <translation>%1 个提示词词元，只读一次</translation>
    </message>
    <message>
        <source>There is nothing to choose between. Raise the temperature.</source>
        <translation>没有可选的余地。请调高温度。</translation>
    </message>
    <message>
        <source>Open as a chat</source>
        <translation>作为对话打开</translation>
    </message>
    <message>
        <source>To inspect its tokens on the other pages</source>
        <translation>以便在其他页面查看它的词元</translation>
    </message>
    <message>
        <source>Answer %1</source>
        <translation>回答 %1</translation>
    </message>
    <message>
        <source>orange: likelier than in the reference; blue: less</source>
        <translation>橙色：比参考模型更可能；蓝色：更不可能</translation>
    </message>
    <message>
        <source>the bluer a token, the less likely it was</source>
        <translation>词元越蓝，概率越低</translation>
    </message>
    <message>
        <source>they agree on the winner</source>
        <translation>胜出者一致</translation>
    </message>
    <message>
        <source>%1 judges, %2 winners</source>
        <translation>%1 种评判，%2 个胜出者</translation>
    </message>
    <message>
        <source>r = %1: shorter scores higher</source>
        <translation>r = %1：越短得分越高</translation>
    </message>
    <message>
        <source>r = %1: longer scores higher</source>
        <translation>r = %1：越长得分越高</translation>
    </message>
    <message>
        <source>r = %1: little relation</source>
        <translation>r = %1：关系不大</translation>
    </message>
    <message>
        <source>Places under each judge</source>
        <translation>各评判下的名次</translation>
    </message>
    <message>
        <source>The judges wait for the last answer.</source>
        <translation>评判正在等待最后一个回答。</translation>
    </message>
    <message>
        <source>These tie for %1</source>
        <translation>这些回答并列%1</translation>
    </message>
    <message>
        <source>Score against length</source>
        <translation>得分与长度</translation>
    </message>
    <message>
        <source>Whether the judge favours short or long answers will show here.</source>
        <translation>评判偏爱短回答还是长回答，会显示在这里。</translation>
    </message>
    <message>
        <source>best</source>
        <translation>最佳</translation>
    </message>
    <message>
        <source>last</source>
        <translation>最末</translation>
    </message>
    <message>
        <source>tokens</source>
        <translation>词元</translation>
    </message>
    <message>
        <source>A tie</source>
        <translation>并列</translation>
    </message>
    <message>
        <source>Writing…</source>
        <translation>正在生成…</translation>
    </message>
    <message>
        <source>Pick your best first</source>
        <translation>请先选出你认为最好的</translation>
    </message>
    <message>
        <source>Likelihood</source>
        <translation>似然</translation>
    </message>
    <message>
        <source>Each token can only lower the sum, so short answers tend to win.</source>
        <translation>每个词元都只会拉低总和，所以短回答往往胜出。</translation>
    </message>
    <message>
        <source>Per token</source>
        <translation>每词元</translation>
    </message>
    <message>
        <source>The mean favours predictable text, which repetition also is.</source>
        <translation>均值偏爱容易预测的文本，而重复也容易预测。</translation>
    </message>
    <message>
        <source>DPO reward</source>
        <translation>DPO 奖励</translation>
    </message>
    <message>
        <source>It favours what tuning made likelier than it was in the reference.</source>
        <translation>它偏爱经微调后比参考模型更可能的回答。</translation>
    </message>
    <message>
        <source>By hand</source>
        <translation>手动</translation>
    </message>
    <message>
        <source>Pick answers in order, the best first. The rest tie for last.</source>
        <translation>按顺序选择回答，最好的在前。其余并列最后。</translation>
    </message>
    <message>
        <source>%1st</source>
        <translation>第 %1</translation>
    </message>
    <message>
        <source>%1nd</source>
        <translation>第 %1</translation>
    </message>
    <message>
        <source>%1rd</source>
        <translation>第 %1</translation>
    </message>
    <message>
        <source>%1th</source>
        <translation>第 %1</translation>
    </message>
    <message>
        <source>(no text)</source>
        <translation>（无文本）</translation>
    </message>
    <message>
        <source>The first place where A and B find different tokens likeliest. From here their greedy answers part.</source>
        <translation>A 和 B 认为最可能的词元首次不同的位置。它们的贪心回答从这里分开。</translation>
    </message>
    <message>
        <source>None</source>
        <translation>无</translation>
    </message>
    <message>
        <source>first differing choice</source>
        <translation>首个不同的选择</translation>
    </message>
    <message>
        <source>first differing choice, at %1</source>
        <translation>首个不同的选择，位于 %1</translation>
    </message>
    <message>
        <source>Each model is going on from here…</source>
        <translation>两个模型正从这里继续…</translation>
    </message>
    <message>
        <source>Let each go on from here</source>
        <translation>让它们各自从这里继续</translation>
    </message>
    <message>
        <source>With its likeliest token each time, %1 goes on:
%2</source>
        <translation>每次都取最可能的词元，%1 续写为：
%2</translation>
    </message>
    <message>
        <source>%1 goes on</source>
        <translation>%1 续写</translation>
    </message>
    <message>
        <source>mean KL, nats a token</source>
        <translation>平均 KL，奈特/词元</translation>
    </message>
    <message>
        <source>KL = Σ pA · log(pA / pB), over the whole vocabulary. It is 0 only where the two give every token the same probability. Click for the highest.</source>
        <translation>KL = Σ pA · log(pA / pB)，对整个词表求和。只有两者给每个词元的概率都相同时它才为 0。点击前往最大处。</translation>
    </message>
    <message>
        <source>same choice, of %1 tokens</source>
        <translation>选择相同，共 %1 个词元</translation>
    </message>
    <message>
        <source>How often both find the same token likeliest.</source>
        <translation>两者认为最可能的词元相同的比例。</translation>
    </message>
    <message>
        <source>perplexity of A and of B</source>
        <translation>A 和 B 的困惑度</translation>
    </message>
    <message>
        <source>How surprised each is by this text: as if it chose among this many tokens each time. Text that A wrote itself favours A.</source>
        <translation>各自对这段文本有多意外：相当于每次在这么多个词元中选择。A 自己写的文本对 A 有利。</translation>
    </message>
    <message>
        <source>position %1 · KL %2</source>
        <translation>位置 %1 · KL %2</translation>
    </message>
    <message>
        <source>After %1</source>
        <translation>%1 之后</translation>
    </message>
    <message>
        <source>%1 expects</source>
        <translation>%1 预测</translation>
    </message>
    <message>
        <source>%1: A %2, B %3</source>
        <translation>%1：A %2，B %3</translation>
    </message>
    <message>
        <source>
This one comes next in the text.</source>
        <translation>
文本中接下来就是它。</translation>
    </message>
    <message>
        <source>Configuration</source>
        <translation>配置</translation>
    </message>
    <message>
        <source>the same in every line</source>
        <translation>每一行都相同</translation>
    </message>
    <message>
        <source>1 line differs</source>
        <translation>1 行不同</translation>
    </message>
    <message>
        <source>%1 lines differ</source>
        <translation>%1 行不同</translation>
    </message>
    <message>
        <source>KL %1 at position %2
A expects %3
B expects %4</source>
        <translation>位置 %2 的 KL 为 %1
A 预测 %3
B 预测 %4</translation>
    </message>
    <message>
        <source>Next difference</source>
        <translation>下一处差异</translation>
    </message>
    <message>
        <source>KL 0</source>
        <translation>KL 0</translation>
    </message>
    <message>
        <source>underlined: their choices differ</source>
        <translation>下划线：两者选择不同</translation>
    </message>
    <message>
        <source>Replies</source>
        <translation>回复</translation>
    </message>
    <message>
        <source>All tokens</source>
        <translation>所有词元</translation>
    </message>
    <message>
        <source>Where they disagree about the next token</source>
        <translation>它们对下一个词元的分歧</translation>
    </message>
    <message>
        <source>KL at %1</source>
        <translation>%1 处的 KL</translation>
    </message>
    <message>
        <source>The sum</source>
        <translation>计算过程</translation>
    </message>
    <message>
        <source>p: policy, r: reference</source>
        <translation>p：策略模型，r：参考模型</translation>
    </message>
    <message>
        <source>Preferred: log(p / r)</source>
        <translation>偏好：log(p / r)</translation>
    </message>
    <message>
        <source>Rejected: log(p / r)</source>
        <translation>被拒：log(p / r)</translation>
    </message>
    <message>
        <source>Δ, their difference</source>
        <translation>Δ，两者之差</translation>
    </message>
    <message>
        <source>The margin, β · Δ</source>
        <translation>间隔，β · Δ</translation>
    </message>
    <message>
        <source>The loss, −log σ(margin)</source>
        <translation>损失，−log σ(间隔)</translation>
    </message>
    <message>
        <source>Only the gap counts</source>
        <translation>只有差距起作用</translation>
    </message>
    <message>
        <source>The loss is the same along each diagonal. In the outlined wedge it is below ln 2, yet the preferred answer has lost ground.</source>
        <translation>每条对角线上的损失都相同。在框出的楔形区域内，损失低于 ln 2，偏好回答的概率却下降了。</translation>
    </message>
    <message>
        <source>log ratios: preferred →, rejected ↑</source>
        <translation>对数比：偏好 →，被拒 ↑</translation>
    </message>
    <message>
        <source>higher loss</source>
        <translation>损失较高</translation>
    </message>
    <message>
        <source>lower loss</source>
        <translation>损失较低</translation>
    </message>
    <message>
        <source>Log ratios of %1 and %2 give a loss of %3</source>
        <translation>对数比为 %1 和 %2 时，损失为 %3</translation>
    </message>
    <message>
        <source>log-probabilities</source>
        <translation>对数概率</translation>
    </message>
    <message>
        <source>Token</source>
        <translation>词元</translation>
    </message>
    <message>
        <source>Policy</source>
        <translation>策略模型</translation>
    </message>
    <message>
        <source>Reference</source>
        <translation>参考模型</translation>
    </message>
    <message>
        <source>Log ratio</source>
        <translation>对数比</translation>
    </message>
    <message>
        <source>%1
The policy gives it %2, and the reference %3</source>
        <translation>%1
策略模型给它 %2，参考模型给它 %3</translation>
    </message>
    <message>
        <source>Sum of %1</source>
        <translation>%1 项之和</translation>
    </message>
    <message>
        <source>Neither answer has gained on the other, so the loss is ln 2, where training starts.</source>
        <translation>两个回答都没有占到上风，所以损失为 ln 2，即训练的起点。</translation>
    </message>
    <message>
        <source>The rejected answer has gained on the preferred one, so the loss is above ln 2.</source>
        <translation>被拒回答相对偏好回答提升了，所以损失高于 ln 2。</translation>
    </message>
    <message>
        <source>The loss fell although the preferred answer became less likely: the rejected one fell further, and DPO sees only the gap.</source>
        <translation>偏好回答的概率变低了，损失却下降：被拒回答降得更多，而 DPO 只看差距。</translation>
    </message>
    <message>
        <source>The preferred answer has gained on the rejected one, so the loss is below ln 2.</source>
        <translation>偏好回答相对被拒回答提升了，所以损失低于 ln 2。</translation>
    </message>
    <message>
        <source>Δ, the gap gained</source>
        <translation>Δ，拉开的差距</translation>
    </message>
    <message>
        <source>The preferred answer’s log ratio less the rejected one’s.</source>
        <translation>偏好回答的对数比减去被拒回答的对数比。</translation>
    </message>
    <message>
        <source>margin, β · Δ</source>
        <translation>间隔，β · Δ</translation>
    </message>
    <message>
        <source>β times a log ratio is an answer’s implicit reward. The margin is the gap between the two.</source>
        <translation>β 乘以对数比就是回答的隐式奖励。间隔是两个奖励之差。</translation>
    </message>
    <message>
        <source>σ(margin)</source>
        <translation>σ(间隔)</translation>
    </message>
    <message>
        <source>How likely those rewards make it that the preferred answer is preferred.</source>
        <translation>按这些奖励，偏好回答被偏好的概率。</translation>
    </message>
    <message>
        <source>loss, from %1</source>
        <translation>损失，起点 %1</translation>
    </message>
    <message>
        <source>−log σ(margin). The reference itself has a loss of ln 2.</source>
        <translation>−log σ(间隔)。参考模型自身的损失为 ln 2。</translation>
    </message>
    <message>
        <source>From reference ○ to policy ●</source>
        <translation>从参考模型 ○ 到策略模型 ●</translation>
    </message>
    <message>
        <source>log ratio</source>
        <translation>对数比</translation>
    </message>
    <message>
        <source>← less likely</source>
        <translation>← 概率更低</translation>
    </message>
    <message>
        <source>probability, on a log scale</source>
        <translation>概率，对数刻度</translation>
    </message>
    <message>
        <source>log-probability</source>
        <translation>对数概率</translation>
    </message>
    <message>
        <source>certain</source>
        <translation>必然</translation>
    </message>
    <message>
        <source>Preferred</source>
        <translation>偏好</translation>
    </message>
    <message>
        <source>Rejected</source>
        <translation>被拒</translation>
    </message>
    <message>
        <source>The loss</source>
        <translation>损失</translation>
    </message>
    <message>
        <source>−log σ(margin)</source>
        <translation>−log σ(间隔)</translation>
    </message>
    <message>
        <source>margin 0</source>
        <translation>间隔 0</translation>
    </message>
    <message>
        <source>A margin of %1 gives a loss of %2</source>
        <translation>间隔为 %1 时，损失为 %2</translation>
    </message>
    <message>
        <source>layer %1, %2</source>
        <translation>第 %1 层的%2</translation>
    </message>
    <message>
        <source>This token’s values agree in every layer.</source>
        <translation>此词元的数值在每一层都一致。</translation>
    </message>
    <message>
        <source>They first differ at %1, by %2.</source>
        <translation>两者最先在%1出现差异，相差 %2。</translation>
    </message>
    <message>
        <source> The FFN of layer %1 parts the streams most, from %2 to %3.</source>
        <translation>第 %1 层的 FFN 使残差流分歧最大，从 %2 到 %3。</translation>
    </message>
    <message>
        <source> Attention in layer %1 parts the streams most, from %2 to %3.</source>
        <translation>第 %1 层的注意力使残差流分歧最大，从 %2 到 %3。</translation>
    </message>
    <message>
        <source>%1
B’s values differ from A’s by %2 of their length</source>
        <translation>%1
B 与 A 的数值相差其模长的 %2</translation>
    </message>
    <message>
        <source>full colour: %1</source>
        <translation>最深色：%1</translation>
    </message>
    <message>
        <source>layer %1</source>
        <translation>第 %1 层</translation>
    </message>
    <message>
        <source>Where their values drift apart</source>
        <translation>它们的数值在哪里偏离</translation>
    </message>
    <message>
        <source>embedding %1 → final norm %2</source>
        <translation>嵌入 %1 → 最后的归一化 %2</translation>
    </message>
    <message>
        <source>Their shapes differ, so a value inside one has no counterpart in the other.</source>
        <translation>两者形状不同，一方内部的数值在另一方没有对应。</translation>
    </message>
    <message>
        <source>Following this token through both models…</source>
        <translation>正在两个模型中跟踪此词元…</translation>
    </message>
    <message>
        <source>Follow this token through both models</source>
        <translation>在两个模型中跟踪此词元</translation>
    </message>
</context>
<context>
    <name>Language</name>
    <message>
        <source>The language changes when you next start Lamella.</source>
        <translation>语言将在下次启动 Lamella 时更改。</translation>
    </message>
    <message>
        <source>&amp;Language</source>
        <translation>语言(&amp;L)</translation>
    </message>
    <message>
        <source>As the system</source>
        <translation>跟随系统</translation>
    </message>
</context>
<context>
    <name>MemoryText</name>
    <message>
        <source>To fit:</source>
        <translation>要想装下：</translation>
    </message>
    <message>
        <source>At most %1 tokens/s</source>
        <translation>每秒至多 %1 个词元</translation>
    </message>
    <message>
        <source>for each chat, an estimate: a step reads %1, assuming %2 GB/s</source>
        <translation>每个对话的估计值：每步读取 %1，按 %2 GB/s 计</translation>
    </message>
    <message>
        <source>no one change is enough. Try a larger budget.</source>
        <translation>单改一项都不够。请尝试更大的预算。</translation>
    </message>
    <message>
        <source>Then it needs %1 of %2</source>
        <translation>调整后需要 %1（共 %2）</translation>
    </message>
    <message>
        <source>Budget</source>
        <translation>预算</translation>
    </message>
    <message>
        <source>Type the budget as a size, such as 24 GiB or 24 GB.</source>
        <translation>请输入预算的大小，例如 24 GiB 或 24 GB。</translation>
    </message>
    <message>
        <source>1 token</source>
        <translation>1 个词元</translation>
    </message>
    <message>
        <source>%1 tokens</source>
        <translation>%1 个词元</translation>
    </message>
    <message>
        <source>1 chat</source>
        <translation>1 个对话</translation>
    </message>
    <message>
        <source>%1 chats</source>
        <translation>%1 个对话</translation>
    </message>
    <message>
        <source>By context</source>
        <translation>按上下文</translation>
    </message>
    <message>
        <source>By layers</source>
        <translation>按层数</translation>
    </message>
    <message>
        <source>By KV heads</source>
        <translation>按 KV 头</translation>
    </message>
    <message>
        <source>Each GPU</source>
        <translation>各 GPU</translation>
    </message>
    <message>
        <source>This chat</source>
        <translation>当前对话</translation>
    </message>
    <message>
        <source>Pinned</source>
        <translation>已固定</translation>
    </message>
    <message>
        <source>Shapes</source>
        <translation>形状</translation>
    </message>
    <message>
        <source>The cache over time, and by layer</source>
        <translation>缓存随时间和按层的变化</translation>
    </message>
    <message>
        <source>Click one to go back to it</source>
        <translation>点击任一项可回到该方案</translation>
    </message>
    <message>
        <source>The pinned models, and then the present one</source>
        <translation>已固定的模型，以及当前模型</translation>
    </message>
    <message>
        <source>An estimate: %1</source>
        <translation>估计值：%1</translation>
    </message>
    <message>
        <source>, </source>
        <translation>、</translation>
    </message>
    <message>
        <source>Exact. Evicting would leave %1</source>
        <translation>精确值。逐出后将剩 %1</translation>
    </message>
    <message>
        <source>Exact: what Lamella allocates</source>
        <translation>精确值：即 Lamella 实际分配的量</translation>
    </message>
    <message>
        <source>Memory against context</source>
        <translation>内存与上下文的关系</translation>
    </message>
    <message>
        <source>no room for a cache</source>
        <translation>没有空间留给缓存</translation>
    </message>
    <message>
        <source>full beyond %1</source>
        <translation>超过 %1 才占满</translation>
    </message>
    <message>
        <source>full at %1</source>
        <translation>%1 时占满</translation>
    </message>
    <message>
        <source>%1, %2</source>
        <translation>%1，%2</translation>
    </message>
    <message>
        <source>now, %1</source>
        <translation>当前 %1</translation>
    </message>
    <message>
        <source>cache with %1 KV heads</source>
        <translation>%1 个 KV 头时的缓存</translation>
    </message>
    <message>
        <source>trained to %1</source>
        <translation>训练长度 %1</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
    <message>
        <source>≈ %1 of %2</source>
        <translation>≈ %1 / %2</translation>
    </message>
    <message>
        <source>Fits</source>
        <translation>装得下</translation>
    </message>
    <message>
        <source>Does not fit</source>
        <translation>装不下</translation>
    </message>
    <message>
        <source>tokens fit; trained to %1</source>
        <translation>词元上限；训练长度 %1</translation>
    </message>
    <message>
        <source>longest context, tokens</source>
        <translation>最长上下文（词元）</translation>
    </message>
    <message>
        <source>most chats at %1</source>
        <translation>%1 时最多对话数</translation>
    </message>
    <message>
        <source>cache, after evicting</source>
        <translation>缓存（逐出后）</translation>
    </message>
    <message>
        <source>cache, %1 a token</source>
        <translation>缓存，每词元 %1</translation>
    </message>
    <message>
        <source>%1 of %2: %3, fits</source>
        <translation>%1，每个 %2：%3，装得下</translation>
    </message>
    <message>
        <source>%1 of %2: %3, does not fit</source>
        <translation>%1，每个 %2：%3，装不下</translation>
    </message>
    <message>
        <source>What fits</source>
        <translation>能装下什么</translation>
    </message>
    <message>
        <source>%1 each, by chats and context</source>
        <translation>每块 %1，按对话数和上下文</translation>
    </message>
    <message>
        <source>%1, by chats and context</source>
        <translation>%1，按对话数和上下文</translation>
    </message>
    <message>
        <source>The KV cache&apos;s formula</source>
        <translation>KV 缓存的公式</translation>
    </message>
    <message>
        <source>chat</source>
        <translation>对话</translation>
    </message>
    <message>
        <source>chats</source>
        <translation>对话</translation>
    </message>
    <message>
        <source>layers</source>
        <translation>层</translation>
    </message>
    <message>
        <source>tokens</source>
        <translation>词元</translation>
    </message>
    <message>
        <source>latent and RoPE values</source>
        <translation>潜向量与 RoPE 值</translation>
    </message>
    <message>
        <source>K and V</source>
        <translation>K 和 V</translation>
    </message>
    <message>
        <source>KV heads</source>
        <translation>KV 头</translation>
    </message>
    <message>
        <source>head size</source>
        <translation>头维度</translation>
    </message>
    <message>
        <source>bytes</source>
        <translation>字节</translation>
    </message>
    <message>
        <source>no Q is cached</source>
        <translation>Q 不缓存</translation>
    </message>
    <message>
        <source>KV cache</source>
        <translation>KV 缓存</translation>
    </message>
    <message>
        <source>No model is loaded</source>
        <translation>尚未加载模型</translation>
    </message>
    <message>
        <source>Weights %1</source>
        <translation>权重 %1</translation>
    </message>
    <message>
        <source>Workspace %1</source>
        <translation>工作区 %1</translation>
    </message>
    <message>
        <source>KV cache %1</source>
        <translation>KV 缓存 %1</translation>
    </message>
    <message>
        <source>, %1 when full</source>
        <translation>，占满时 %1</translation>
    </message>
    <message>
        <source>%1 a token</source>
        <translation>每词元 %1</translation>
    </message>
    <message>
        <source>%1 of the device&apos;s %2</source>
        <translation>%1 / 设备的 %2</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>内存</translation>
    </message>
    <message>
        <source>A config.json or a GGUF file</source>
        <translation>config.json 或 GGUF 文件</translation>
    </message>
    <message>
        <source>Models (*.json *.gguf *.safetensors);;All files (*)</source>
        <translation>模型 (*.json *.gguf *.safetensors);;所有文件 (*)</translation>
    </message>
    <message>
        <source>A Hub id…</source>
        <translation>Hub ID…</translation>
    </message>
    <message>
        <source>Plan a model on the Hub</source>
        <translation>规划 Hub 上的模型</translation>
    </message>
    <message>
        <source>owner/name, or owner/name:Q4_K_M. Only its headers are downloaded.</source>
        <translation>owner/name 或 owner/name:Q4_K_M。只会下载文件头。</translation>
    </message>
    <message>
        <source>Saved scenarios</source>
        <translation>已保存的方案</translation>
    </message>
    <message>
        <source>Scenarios (*.json)</source>
        <translation>方案 (*.json)</translation>
    </message>
    <message>
        <source>Save the scenarios</source>
        <translation>保存方案</translation>
    </message>
    <message>
        <source>The page as PNG</source>
        <translation>页面另存为 PNG</translation>
    </message>
    <message>
        <source>The page as SVG</source>
        <translation>页面另存为 SVG</translation>
    </message>
    <message>
        <source>Every chart&apos;s figures as CSV</source>
        <translation>所有图表的数据另存为 CSV</translation>
    </message>
    <message>
        <source>Apply</source>
        <translation>应用</translation>
    </message>
    <message>
        <source>Pin</source>
        <translation>固定</translation>
    </message>
    <message>
        <source>Keep this scenario, to compare others with</source>
        <translation>保留此方案，以便与其他方案比较</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>Start from the open model to change how it runs</source>
        <translation>从当前模型出发，才能更改它的运行方式</translation>
    </message>
    <message>
        <source>Lamella only plans this cache format</source>
        <translation>Lamella 只能规划此缓存格式</translation>
    </message>
    <message>
        <source>Load the open model again with this context and cache format</source>
        <translation>用此上下文和缓存格式重新加载当前模型</translation>
    </message>
    <message>
        <source>%1 layers, %2 query heads, %3 KV heads of %4; %5 parameters</source>
        <translation>%1 层，%2 个查询头，%3 个 %4 维的 KV 头；%5 个参数</translation>
    </message>
    <message>
        <source>The fullest GPU</source>
        <translation>占用最多的 GPU</translation>
    </message>
    <message>
        <source>%1, estimated</source>
        <translation>%1（估计）</translation>
    </message>
    <message>
        <source>Now: %1</source>
        <translation>当前：%1</translation>
    </message>
    <message>
        <source>Longest</source>
        <translation>最长</translation>
    </message>
    <message>
        <source>Chats</source>
        <translation>对话数</translation>
    </message>
    <message>
        <source>Tokens/s</source>
        <translation>词元/秒</translation>
    </message>
    <message>
        <source>Unpin</source>
        <translation>取消固定</translation>
    </message>
    <message>
        <source>Pin this scenario, then change it, to compare the two.</source>
        <translation>固定此方案，再修改它，即可比较两者。</translation>
    </message>
    <message>
        <source>Pages</source>
        <translation>缓存页</translation>
    </message>
    <message>
        <source>Empty. Each token will add %1.</source>
        <translation>空。每个词元将增加 %1。</translation>
    </message>
    <message>
        <source>%1 fill %2 of the %3 allocated</source>
        <translation>%1，占用已分配 %3 中的 %2</translation>
    </message>
    <message>
        <source>%1 tokens each; first %2 of %3</source>
        <translation>每页 %1 个词元；%3 页中的前 %2 页</translation>
    </message>
    <message>
        <source>%1 s</source>
        <translation>%1 秒</translation>
    </message>
    <message>
        <source>Used</source>
        <translation>已用</translation>
    </message>
    <message>
        <source>Allocated</source>
        <translation>已分配</translation>
    </message>
    <message>
        <source>Planned</source>
        <translation>规划值</translation>
    </message>
    <message>
        <source>layer 0</source>
        <translation>第 0 层</translation>
    </message>
    <message>
        <source>Layer %1, used</source>
        <translation>第 %1 层，已用</translation>
    </message>
    <message>
        <source>Planned when full</source>
        <translation>占满时的规划值</translation>
    </message>
    <message>
        <source>Behind the window</source>
        <translation>已移出窗口</translation>
    </message>
    <message>
        <source>the driver reports nothing</source>
        <translation>驱动程序未报告</translation>
    </message>
    <message>
        <source>the system reports %1 for the whole program</source>
        <translation>系统报告整个程序占用 %1</translation>
    </message>
    <message>
        <source>the driver reports %1</source>
        <translation>驱动程序报告 %1</translation>
    </message>
    <message>
        <source>In all</source>
        <translation>合计</translation>
    </message>
    <message>
        <source>Layers %1 to %2</source>
        <translation>第 %1 至 %2 层</translation>
    </message>
    <message>
        <source>%1: planned %2, allocated %3; %4</source>
        <translation>%1：规划 %2，已分配 %3；%4</translation>
    </message>
    <message>
        <source>The cache over time</source>
        <translation>缓存随时间的变化</translation>
    </message>
    <message>
        <source>The cache by layer</source>
        <translation>各层的缓存</translation>
    </message>
    <message>
        <source>Open a model and chat, and its cache grows here.</source>
        <translation>打开模型并对话，它的缓存就会在这里增长。</translation>
    </message>
    <message>
        <source>Weights</source>
        <translation>权重</translation>
    </message>
    <message>
        <source>Workspace</source>
        <translation>工作区</translation>
    </message>
    <message>
        <source>Page waste</source>
        <translation>分页浪费</translation>
    </message>
    <message>
        <source>Budget %1</source>
        <translation>预算 %1</translation>
    </message>
    <message>
        <source>%1 usable of %2</source>
        <translation>%2 中可用 %1</translation>
    </message>
    <message>
        <source>One latent vector</source>
        <translation>一个潜向量</translation>
    </message>
    <message>
        <source>One KV head</source>
        <translation>一个 KV 头</translation>
    </message>
    <message>
        <source>Multi-head, %1 KV heads</source>
        <translation>多头，%1 个 KV 头</translation>
    </message>
    <message>
        <source>Grouped, %1 KV heads</source>
        <translation>分组，%1 个 KV 头</translation>
    </message>
    <message>
        <source>If evicting</source>
        <translation>若逐出</translation>
    </message>
    <message>
        <source>0 layers</source>
        <translation>0 层</translation>
    </message>
    <message>
        <source>1 layer</source>
        <translation>1 层</translation>
    </message>
    <message>
        <source>%1 layers</source>
        <translation>%1 层</translation>
    </message>
    <message>
        <source>Each layer</source>
        <translation>每层</translation>
    </message>
    <message>
        <source>If copied to every query head</source>
        <translation>若复制给每个查询头</translation>
    </message>
    <message>
        <source>latent</source>
        <translation>潜向量</translation>
    </message>
    <message>
        <source>1, single</source>
        <translation>1，单头</translation>
    </message>
    <message>
        <source>%1, multi-head</source>
        <translation>%1，多头</translation>
    </message>
    <message>
        <source>Copies would add</source>
        <translation>复制将增加</translation>
    </message>
    <message>
        <source>A step reads</source>
        <translation>每步读取</translation>
    </message>
    <message>
        <source>Tokens/s at most, estimated</source>
        <translation>词元/秒上限（估计）</translation>
    </message>
    <message>
        <source>GPU %1</source>
        <translation>GPU %1</translation>
    </message>
    <message>
        <source>Layers</source>
        <translation>层数</translation>
    </message>
    <message>
        <source>%1 to %2</source>
        <translation>%1 至 %2</translation>
    </message>
    <message>
        <source>Its cache is on</source>
        <translation>它的缓存位于</translation>
    </message>
    <message>
        <source>%1 GPUs</source>
        <translation>%1 块 GPU</translation>
    </message>
    <message>
        <source>%1 (plan)</source>
        <translation>%1（仅规划）</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>Workload</source>
        <translation>负载</translation>
    </message>
    <message>
        <source>Widths and vocabulary</source>
        <translation>宽度与词表</translation>
    </message>
    <message>
        <source>Pages and usable memory</source>
        <translation>分页与可用内存</translation>
    </message>
    <message>
        <source>Several GPUs</source>
        <translation>多块 GPU</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>Reset</source>
        <translation>重置</translation>
    </message>
    <message>
        <source>Go back to this model&apos;s own shape and formats, on one GPU</source>
        <translation>恢复此模型自身的形状和格式，使用一块 GPU</translation>
    </message>
    <message>
        <source>Start from</source>
        <translation>起始模型</translation>
    </message>
    <message>
        <source>Budget for each GPU</source>
        <translation>每块 GPU 的预算</translation>
    </message>
    <message>
        <source>Runtime</source>
        <translation>运行时</translation>
    </message>
    <message>
        <source>Reserve</source>
        <translation>预留</translation>
    </message>
    <message>
        <source>Type the reserve as a size, such as 512 MiB.</source>
        <translation>请输入预留的大小，例如 512 MiB。</translation>
    </message>
    <message>
        <source>Evict what a window hides</source>
        <translation>逐出窗口之外的内容</translation>
    </message>
    <message>
        <source>For a sliding window or chunks. Lamella itself keeps every token.</source>
        <translation>适用于滑动窗口或分块注意力。Lamella 自己会保留所有词元。</translation>
    </message>
    <message>
        <source>Split</source>
        <translation>切分</translation>
    </message>
    <message>
        <source>By tensor</source>
        <translation>按张量</translation>
    </message>
    <message>
        <source>By layer</source>
        <translation>按层</translation>
    </message>
    <message>
        <source>Bandwidth, GB/s</source>
        <translation>带宽（GB/s）</translation>
    </message>
    <message>
        <source>Type the bandwidth in whole GB/s, such as 1,008.</source>
        <translation>请输入整数带宽，单位 GB/s，例如 1,008。</translation>
    </message>
    <message>
        <source>%1 parameters</source>
        <translation>%1 个参数</translation>
    </message>
    <message>
        <source>%1B parameters, %2B active</source>
        <translation>%1B 参数，激活 %2B</translation>
    </message>
    <message>
        <source>%1 in all, and %2 for each token</source>
        <translation>共 %1，每个词元用到 %2</translation>
    </message>
    <message>
        <source>Query heads</source>
        <translation>查询头</translation>
    </message>
    <message>
        <source>Head size</source>
        <translation>头维度</translation>
    </message>
    <message>
        <source>Context</source>
        <translation>上下文</translation>
    </message>
    <message>
        <source>Concurrent chats</source>
        <translation>并发对话数</translation>
    </message>
    <message>
        <source>Hidden width</source>
        <translation>隐藏层宽度</translation>
    </message>
    <message>
        <source>FFN width</source>
        <translation>FFN 宽度</translation>
    </message>
    <message>
        <source>Vocabulary</source>
        <translation>词表</translation>
    </message>
    <message>
        <source>Tokens in a page</source>
        <translation>每页词元数</translation>
    </message>
    <message>
        <source>Usable share, %</source>
        <translation>可用比例（%）</translation>
    </message>
    <message>
        <source>GPUs</source>
        <translation>GPU 数</translation>
    </message>
    <message>
        <source>%1: type a whole number from 1 to %2.</source>
        <translation>%1：请输入 1 到 %2 之间的整数。</translation>
    </message>
    <message>
        <source>Each expert&apos;s FFN</source>
        <translation>每个专家的 FFN</translation>
    </message>
    <message>
        <source>past the trained %1: may not work</source>
        <translation>超过训练长度 %1：可能失效</translation>
    </message>
    <message>
        <source>Parameters</source>
        <translation>参数</translation>
    </message>
    <message>
        <source>Active for a token</source>
        <translation>每词元激活</translation>
    </message>
    <message>
        <source>Experts chosen</source>
        <translation>选用的专家</translation>
    </message>
    <message>
        <source>dense</source>
        <translation>稠密</translation>
    </message>
    <message>
        <source>Trained context</source>
        <translation>训练上下文</translation>
    </message>
    <message>
        <source>Cache for a token</source>
        <translation>每词元缓存</translation>
    </message>
    <message>
        <source>Differs from its left</source>
        <translation>与左侧不同</translation>
    </message>
    <message>
        <source>Pin it, and start from another to compare.</source>
        <translation>固定它，再从另一个模型出发进行比较。</translation>
    </message>
    <message>
        <source>What sharing KV heads saves</source>
        <translation>共享 KV 头省下了什么</translation>
    </message>
    <message>
        <source>Each query head has K and V of its own.</source>
        <translation>每个查询头都有自己的 K 和 V。</translation>
    </message>
    <message>
        <source>Lower the KV heads to share them.</source>
        <translation>减少 KV 头即可共享它们。</translation>
    </message>
    <message>
        <source>%1× less cache, %2× the speed: weights are read too.</source>
        <translation>缓存降至 1/%1，速度为 %2 倍：权重也要读取。</translation>
    </message>
    <message>
        <source>Copying K and V to every head: %1 a layer.</source>
        <translation>把 K 和 V 复制给每个头：每层 %1。</translation>
    </message>
    <message>
        <source>%1: a decode step reads %2, so an estimate of its ceiling is %3 tokens/s</source>
        <translation>%1：每个解码步读取 %2，因此速度上限估计为每秒 %3 个词元</translation>
    </message>
    <message>
        <source>≤ %1 tokens/s</source>
        <translation>≤ %1 词元/秒</translation>
    </message>
    <message>
        <source>%1 (open)</source>
        <translation>%1（当前）</translation>
    </message>
    <message>
        <source> + %1 in copies</source>
        <translation> + 副本占 %1</translation>
    </message>
    <message>
        <source>What the open model takes. The track ends at a full context.
Workspace: the values of the pass that is running.
KV cache: a key and a value for each token, in every layer.
Copies: the cache of the chat without its edits, or of a tool at work.</source>
        <translation>当前模型占用的内存。横条的终点对应上下文占满时。
工作区：正在进行的前向计算的中间值。
KV 缓存：每个词元在每一层的键和值。
副本：不带干预的对话的缓存，或正在运行的工具的缓存。</translation>
    </message>
    <message>
        <source>Send a message, and the cache grows here.</source>
        <translation>发送一条消息，缓存就会在这里增长。</translation>
    </message>
</context>
<context>
    <name>QDialog</name>
    <message>
        <source>Keys</source>
        <translation>快捷键</translation>
    </message>
    <message>
        <source>Send; with Shift, a new line</source>
        <translation>发送；加 Shift 则换行</translation>
    </message>
    <message>
        <source>Chat with a language model, and look inside any token.</source>
        <translation>与语言模型对话，看清任意词元的内部。</translation>
    </message>
    <message>
        <source>Lamella is free software, under the GNU General Public License,
version 3 or any later version. It comes with no warranty.
The licence is at https://www.gnu.org/licenses/gpl-3.0.html.

It uses Qt %1 (LGPL) and QCustomPlot (GPL).</source>
        <translation>Lamella 是自由软件，依 GNU 通用公共许可证
第 3 版或任何更新的版本发布，不附带任何担保。
许可证见 https://www.gnu.org/licenses/gpl-3.0.html。

它使用了 Qt %1（LGPL）和 QCustomPlot（GPL）。</translation>
    </message>
    <message>
        <source>The next control or plot</source>
        <translation>下一个控件或图表</translation>
    </message>
    <message>
        <source>The next cell; with Ctrl, the next part</source>
        <translation>下一个单元格；加 Ctrl 则到下一部分</translation>
    </message>
    <message>
        <source>Click; with Shift, double-click</source>
        <translation>点击；加 Shift 则双击</translation>
    </message>
    <message>
        <source>Zoom; Shift and an arrow pan</source>
        <translation>缩放；Shift 加方向键可平移</translation>
    </message>
    <message>
        <source>Scroll a list</source>
        <translation>滚动列表</translation>
    </message>
    <message>
        <source>The message before or after</source>
        <translation>上一条或下一条消息</translation>
    </message>
    <message>
        <source>That message’s menu</source>
        <translation>该消息的菜单</translation>
    </message>
    <message>
        <source>Anywhere</source>
        <translation>任何位置</translation>
    </message>
    <message>
        <source>After Esc, or a click on a token</source>
        <translation>按 Esc 或点击词元之后</translation>
    </message>
    <message>
        <source>In a plot</source>
        <translation>在图表中</translation>
    </message>
    <message>
        <source>In the chat</source>
        <translation>在对话中</translation>
    </message>
    <message>
        <source>Pages and panes</source>
        <translation>页面与窗格</translation>
    </message>
</context>
<context>
    <name>QFileDialog</name>
    <message>
        <source>Open a model</source>
        <translation>打开模型</translation>
    </message>
    <message>
        <source>Models (*.gguf *.safetensors config.json)</source>
        <translation>模型 (*.gguf *.safetensors config.json)</translation>
    </message>
    <message>
        <source>All files (*)</source>
        <translation>所有文件 (*)</translation>
    </message>
</context>
<context>
    <name>QInputDialog</name>
    <message>
        <source>Open by name</source>
        <translation>按名称打开</translation>
    </message>
    <message>
        <source>A Hugging Face id or link, such as HuggingFaceTB/SmolLM2-135M-Instruct
A GGUF repository with its format, as owner/name:Q4_K_M
An Ollama name, such as llama3.2:1b, or a path</source>
        <translation>Hugging Face ID 或链接，例如 HuggingFaceTB/SmolLM2-135M-Instruct
GGUF 仓库及其格式，写作 owner/name:Q4_K_M
Ollama 名称，例如 llama3.2:1b，或一个路径</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
</context>
<context>
    <name>QMenu</name>
    <message>
        <source>CPU</source>
        <translation>CPU</translation>
    </message>
    <message>
        <source>Software Vulkan</source>
        <translation>软件 Vulkan</translation>
    </message>
    <message>
        <source>Apply</source>
        <translation>应用</translation>
    </message>
    <message>
        <source>Layers on the GPU</source>
        <translation>GPU 上的层数</translation>
    </message>
    <message>
        <source>Layers: %1 on the GPU, %2 on the CPU</source>
        <translation>层数：GPU 上 %1 层，CPU 上 %2 层</translation>
    </message>
    <message>
        <source>%1 (%2 of %3 layers) + CPU (%4)</source>
        <translation>%1（%2 / %3 层）+ CPU（%4）</translation>
    </message>
    <message>
        <source>Layers %1 to %2 on %3</source>
        <translation>第 %1 至 %2 层在 %3 上</translation>
    </message>
    <message>
        <source>The best available</source>
        <translation>最佳可用设备</translation>
    </message>
    <message>
        <source>As many layers on the GPU as fit</source>
        <translation>在 GPU 上放尽可能多的层</translation>
    </message>
    <message>
        <source>%1 tokens</source>
        <translation>%1 个词元</translation>
    </message>
    <message>
        <source>, shorter than this chat</source>
        <translation>，比当前对话短</translation>
    </message>
    <message>
        <source>, as trained</source>
        <translation>，即训练长度</translation>
    </message>
    <message>
        <source>, past its training</source>
        <translation>，超过训练长度</translation>
    </message>
    <message>
        <source>Recent</source>
        <translation>最近使用</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>文件(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;This chat</source>
        <translation>当前对话(&amp;T)</translation>
    </message>
    <message>
        <source>&amp;Edit</source>
        <translation>编辑(&amp;E)</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>视图(&amp;V)</translation>
    </message>
    <message>
        <source>&amp;Model</source>
        <translation>模型(&amp;M)</translation>
    </message>
    <message>
        <source>&amp;Device</source>
        <translation>设备(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>帮助(&amp;H)</translation>
    </message>
    <message>
        <source>&amp;System theme</source>
        <translation>跟随系统主题(&amp;S)</translation>
    </message>
    <message>
        <source>Light &amp;theme</source>
        <translation>浅色主题(&amp;T)</translation>
    </message>
    <message>
        <source>Dar&amp;k theme</source>
        <translation>深色主题(&amp;K)</translation>
    </message>
    <message>
        <source>&amp;Exact: float32 throughout</source>
        <translation>精确：全程使用 float32(&amp;E)</translation>
    </message>
    <message>
        <source>Cache for&amp;mat</source>
        <translation>缓存格式(&amp;M)</translation>
    </message>
    <message>
        <source>Conte&amp;xt</source>
        <translation>上下文(&amp;X)</translation>
    </message>
    <message>
        <source>GPU (%1) + CPU (%2)</source>
        <translation>GPU（%1）+ CPU（%2）</translation>
    </message>
</context>
<context>
    <name>QObject</name>
    <message>
        <source>outside the window</source>
        <translation>窗口之外</translation>
    </message>
    <message>
        <source>Position</source>
        <translation>位置</translation>
    </message>
    <message>
        <source>Token</source>
        <translation>词元</translation>
    </message>
    <message>
        <source>Score</source>
        <translation>分数</translation>
    </message>
    <message>
        <source>Weight</source>
        <translation>权重</translation>
    </message>
    <message>
        <source>All heads</source>
        <translation>所有头</translation>
    </message>
    <message>
        <source>Scores and softmax</source>
        <translation>分数与 softmax</translation>
    </message>
    <message>
        <source>Full map</source>
        <translation>完整热图</translation>
    </message>
    <message>
        <source>scroll to zoom, drag to pan</source>
        <translation>滚动缩放，拖动平移</translation>
    </message>
    <message>
        <source>click a cell to explain it</source>
        <translation>点击单元格查看解释</translation>
    </message>
    <message>
        <source>s = %1:  score %2  →  A = %3</source>
        <translation>s = %1：分数 %2  →  A = %3</translation>
    </message>
    <message>
        <source>     z adds %1 to the logit</source>
        <translation>     z 为 logit 贡献 %1</translation>
    </message>
    <message>
        <source>every key in the cache</source>
        <translation>缓存中的每个键</translation>
    </message>
    <message>
        <source>the last %1 keys, this layer’s window</source>
        <translation>最近 %1 个键（本层的窗口）</translation>
    </message>
    <message>
        <source>Attention, head %1</source>
        <translation>注意力：头 %1</translation>
    </message>
    <message>
        <source>The head compares this token’s query with %1. Softmax turns the scores into weights that sum to 1, and the head returns that mix of the cached values.</source>
        <translation>这个头把当前词元的查询与%1逐一比较。Softmax 把分数变成总和为 1 的权重，头再按这些权重混合缓存中的值并输出。</translation>
    </message>
    <message>
        <source>Add the branch to the stream</source>
        <translation>把分支加回残差流</translation>
    </message>
    <message>
        <source>Residual stream, h</source>
        <translation>残差流 h</translation>
    </message>
    <message>
        <source>Norm</source>
        <translation>归一化</translation>
    </message>
    <message>
        <source>Output projection</source>
        <translation>输出投影</translation>
    </message>
    <message>
        <source>h′ = h + attention</source>
        <translation>h′ = h + 注意力</translation>
    </message>
    <message>
        <source>Gate</source>
        <translation>门控</translation>
    </message>
    <message>
        <source>Up</source>
        <translation>升维</translation>
    </message>
    <message>
        <source>SiLU(gate) × up</source>
        <translation>SiLU(门控) × 升维</translation>
    </message>
    <message>
        <source>Down projection</source>
        <translation>降维投影</translation>
    </message>
    <message>
        <source>h″ = h′ + FFN, to layer %1</source>
        <translation>h″ = h′ + FFN，送往第 %1 层</translation>
    </message>
    <message>
        <source>h″ = h′ + FFN, to the logits</source>
        <translation>h″ = h′ + FFN，送往 logits</translation>
    </message>
    <message>
        <source>Reading token %1 </source>
        <translation>读入词元 %1 </translation>
    </message>
    <message>
        <source>  →  predicting </source>
        <translation>  →  预测 </translation>
    </message>
    <message>
        <source>Logit</source>
        <translation>Logit</translation>
    </message>
    <message>
        <source>Softmax</source>
        <translation>Softmax</translation>
    </message>
    <message>
        <source>Chance</source>
        <translation>概率</translation>
    </message>
    <message>
        <source>cut</source>
        <translation>已截去</translation>
    </message>
    <message>
        <source>others</source>
        <translation>其他</translation>
    </message>
    <message>
        <source>A random point on this line picks the token</source>
        <translation>在这条线上随机取一点，即选出词元</translation>
    </message>
    <message>
        <source>%1 such draws</source>
        <translation>这样抽样 %1 次</translation>
    </message>
    <message>
        <source>Draw again</source>
        <translation>重新抽样</translation>
    </message>
    <message>
        <source>With the settings above; the chat stays as it is</source>
        <translation>使用上方的设置；对话保持不变</translation>
    </message>
    <message>
        <source>the model wrote %1</source>
        <translation>模型写下了 %1</translation>
    </message>
    <message>
        <source>the likeliest is %1</source>
        <translation>最可能的是 %1</translation>
    </message>
    <message>
        <source>The draw</source>
        <translation>抽样</translation>
    </message>
    <message>
        <source>Softmax turns the logits into probabilities, the filters cut the unlikely tokens, and one of the rest is drawn. The sliders reuse these logits, and change nothing in the chat.</source>
        <translation>Softmax 把 logits 变成概率，过滤器截去不太可能的词元，再从其余词元中抽出一个。滑块沿用这些 logits，不会改动对话。</translation>
    </message>
    <message>
        <source>The logits are not finite, so no token can be drawn.</source>
        <translation>logits 不是有限数，无法抽出词元。</translation>
    </message>
    <message>
        <source>T = %1%2:  %3 of %4 tokens left     p[%5] = %6</source>
        <translation>T = %1%2：%4 个词元中剩 %3 个     p[%5] = %6</translation>
    </message>
    <message>
        <source>, greedy</source>
        <translation>，贪心</translation>
    </message>
    <message>
        <source>Drawing</source>
        <translation>抽样过程</translation>
    </message>
    <message>
        <source>The table E</source>
        <translation>嵌入表 E</translation>
    </message>
    <message>
        <source>%1 rows of %2, in %3</source>
        <translation>%1 行，每行 %2 个数，%3 格式</translation>
    </message>
    <message>
        <source>Reading the table…</source>
        <translation>正在读取嵌入表…</translation>
    </message>
    <message>
        <source>by the cosine of their rows</source>
        <translation>按各行的余弦相似度</translation>
    </message>
    <message>
        <source>Embedding</source>
        <translation>嵌入</translation>
    </message>
    <message>
        <source>The token’s id picks one row of a learned table, and those %1 numbers start the residual stream. They are the same wherever the token stands: position comes later.</source>
        <translation>词元的 ID 从学得的表中选出一行，这 %1 个数就是残差流的起点。无论词元位于何处，它们都相同：位置稍后才加入。</translation>
    </message>
    <message>
        <source>e, row %1</source>
        <translation>e，第 %1 行</translation>
    </message>
    <message>
        <source>Nearest tokens</source>
        <translation>最相近的词元</translation>
    </message>
    <message>
        <source>%1 at %2 (%3)</source>
        <translation>位置 %2（%3）的 %1</translation>
    </message>
    <message>
        <source>%1: integer %2 × scale %3</source>
        <translation>%1：整数 %2 × 缩放系数 %3</translation>
    </message>
    <message>
        <source>Go to where %1 comes from</source>
        <translation>前往 %1 的来源</translation>
    </message>
    <message>
        <source>A weight, stored as %1</source>
        <translation>权重，以 %1 存储</translation>
    </message>
    <message>
        <source>term</source>
        <translation>项</translation>
    </message>
    <message>
        <source>1 other term</source>
        <translation>其余 1 项</translation>
    </message>
    <message>
        <source>%1 other terms</source>
        <translation>其余 %1 项</translation>
    </message>
    <message>
        <source>rounding</source>
        <translation>舍入</translation>
    </message>
    <message>
        <source>The device’s narrow formats and order of summing leave %1.
The rest is the last place of the lines above.</source>
        <translation>设备的低精度格式和求和顺序带来 %1 的误差。
其余来自上面各行末位的舍入。</translation>
    </message>
    <message>
        <source>Explain this number: %1</source>
        <translation>解释这个数：%1</translation>
    </message>
    <message>
        <source>Reading the cache…</source>
        <translation>正在读取缓存…</translation>
    </message>
    <message>
        <source>This position lies outside the sliding window, or an edit hides it, so it gets no weight.</source>
        <translation>此位置在滑动窗口之外，或被干预屏蔽，因此没有权重。</translation>
    </message>
    <message>
        <source>Neuron %1: SiLU(%2) = %3</source>
        <translation>神经元 %1：SiLU(%2) = %3</translation>
    </message>
    <message>
        <source>gate</source>
        <translation>门控</translation>
    </message>
    <message>
        <source>This neuron adds %1 to the logit of %2</source>
        <translation>此神经元为 %2 的 logit 贡献 %1</translation>
    </message>
    <message>
        <source>Neuron</source>
        <translation>神经元</translation>
    </message>
    <message>
        <source>The tokens that it promotes</source>
        <translation>它推高的词元</translation>
    </message>
    <message>
        <source>Reading the unembedding…</source>
        <translation>正在读取反嵌入矩阵…</translation>
    </message>
    <message>
        <source>the FFN’s push: %1</source>
        <translation>FFN 的贡献：%1</translation>
    </message>
    <message>
        <source>Feed-forward, SwiGLU</source>
        <translation>前馈网络，SwiGLU</translation>
    </message>
    <message>
        <source>Two matrices widen x′ to %1 neurons, and each one’s gate decides how much of its up value passes. Every neuron is computed, and a third matrix narrows them to %2 again.</source>
        <translation>两个矩阵把 x′ 扩展到 %1 个神经元，每个神经元的门控决定它的升维值通过多少。所有神经元都会计算，再由第三个矩阵降回 %2 维。</translation>
    </message>
    <message>
        <source>neuron %1:  SiLU(%2) × %3 = %4</source>
        <translation>神经元 %1：SiLU(%2) × %3 = %4</translation>
    </message>
    <message>
        <source>%1 neurons hold half of Σ a²</source>
        <translation>%1 个神经元占 Σ a² 的一半</translation>
    </message>
    <message>
        <source>SiLU(gate)</source>
        <translation>SiLU(门控)</translation>
    </message>
    <message>
        <source>negative is nearly shut</source>
        <translation>负值时近乎关闭</translation>
    </message>
    <message>
        <source>× up</source>
        <translation>× 升维值</translation>
    </message>
    <message>
        <source>= product a</source>
        <translation>= 乘积 a</translation>
    </message>
    <message>
        <source>neuron</source>
        <translation>神经元</translation>
    </message>
    <message>
        <source>Strongest neurons</source>
        <translation>最强的神经元</translation>
    </message>
    <message>
        <source>dots: the strongest neurons</source>
        <translation>圆点：最强的神经元</translation>
    </message>
    <message>
        <source>Go on</source>
        <translation>继续</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>%1 of %2 rows</source>
        <translation>%1 / %2 行</translation>
    </message>
    <message>
        <source>Masked</source>
        <translation>已屏蔽</translation>
    </message>
    <message>
        <source>Position %1 (%2) looks at %3 (%4): weight = %5</source>
        <translation>位置 %1（%2）关注 %3（%4）：权重 = %5</translation>
    </message>
    <message>
        <source>
The largest in this cell; scroll to zoom</source>
        <translation>
此单元格中的最大值；滚动可缩放</translation>
    </message>
    <message>
        <source>Head %1</source>
        <translation>头 %1</translation>
    </message>
    <message>
        <source> adds %1 to the logit of %2</source>
        <translation> 为 %2 的 logit 贡献 %1</translation>
    </message>
    <message>
        <source> · 1 row</source>
        <translation> · 1 行</translation>
    </message>
    <message>
        <source> · %1 rows</source>
        <translation> · %1 行</translation>
    </message>
    <message>
        <source>Attention</source>
        <translation>注意力</translation>
    </message>
    <message>
        <source>%1 heads, none shared</source>
        <translation>%1 个头，互不共享</translation>
    </message>
    <message>
        <source>%1 heads share 1 KV head</source>
        <translation>%1 个头共享 1 个 KV 头</translation>
    </message>
    <message>
        <source>%1 heads share %2 KV heads</source>
        <translation>%1 个头共享 %2 个 KV 头</translation>
    </message>
    <message>
        <source>%1 on %2 KV · window %3</source>
        <translation>%1 头 %2 KV · 窗口 %3</translation>
    </message>
    <message>
        <source>Head %1 adds %2 to the logit of %3</source>
        <translation>头 %1 为 %3 的 logit 贡献 %2</translation>
    </message>
    <message>
        <source>Each head’s part</source>
        <translation>每个头的分量</translation>
    </message>
    <message>
        <source>Push on the logit</source>
        <translation>对 logit 的贡献</translation>
    </message>
    <message>
        <source>Head %1: part[%2]</source>
        <translation>头 %1：分量[%2]</translation>
    </message>
    <message>
        <source>, of which head %1 gives %2</source>
        <translation>，其中头 %1 给出 %2</translation>
    </message>
    <message>
        <source>Each head’s result z passes through its own slice of one matrix, back to the stream’s width. The parts simply add up, so each head’s push on the prediction can be read off.</source>
        <translation>每个头的结果 z 经过同一个矩阵中属于自己的一段，回到残差流的宽度。各分量直接相加，因此可以读出每个头对预测的贡献。</translation>
    </message>
    <message>
        <source>Reading this layer’s weights…</source>
        <translation>正在读取本层的权重…</translation>
    </message>
    <message>
        <source>length %1 · push %2</source>
        <translation>模长 %1 · 贡献 %2</translation>
    </message>
    <message>
        <source>Head %1’s part</source>
        <translation>头 %1 的分量</translation>
    </message>
    <message>
        <source>part</source>
        <translation>分量</translation>
    </message>
    <message>
        <source>All heads together</source>
        <translation>所有头之和</translation>
    </message>
    <message>
        <source>The stream as it enters each layer</source>
        <translation>进入各层时的残差流</translation>
    </message>
    <message>
        <source>each row on its own scale</source>
        <translation>每行使用各自的刻度</translation>
    </message>
    <message>
        <source>length</source>
        <translation>模长</translation>
    </message>
    <message>
        <source>dimension</source>
        <translation>维度</translation>
    </message>
    <message>
        <source>Layer %1: h[%2]</source>
        <translation>第 %1 层：h[%2]</translation>
    </message>
    <message>
        <source>Layer %1: length %2</source>
        <translation>第 %1 层：模长 %2</translation>
    </message>
    <message>
        <source>The residual stream</source>
        <translation>残差流</translation>
    </message>
    <message>
        <source>In the first layer these %1 numbers are just the token’s embedding. </source>
        <translation>在第一层，这 %1 个数就是词元的嵌入。</translation>
    </message>
    <message>
        <source>These %1 numbers are the token’s embedding plus all that earlier layers added. </source>
        <translation>这 %1 个数是词元的嵌入，加上之前各层写入的全部内容。</translation>
    </message>
    <message>
        <source>Each block reads this stream and adds to it twice.</source>
        <translation>每个模块都读取这条残差流，并两次把结果加回去。</translation>
    </message>
    <message>
        <source>h[%1] = %2     length %3     cosine to e %4</source>
        <translation>h[%1] = %2     模长 %3     与 e 的余弦 %4</translation>
    </message>
    <message>
        <source>h, entering layer %1</source>
        <translation>h，进入第 %1 层</translation>
    </message>
    <message>
        <source>Open any token</source>
        <translation>打开任意词元</translation>
    </message>
    <message>
        <source>Send a message, then click a word to follow it through the model on its real numbers.</source>
        <translation>发送一条消息，再点击一个词，用真实的数值看它如何穿过模型。</translation>
    </message>
    <message>
        <source>Next word</source>
        <translation>下一个词</translation>
    </message>
    <message>
        <source>← →  token      ↑ ↓  step      Page Up, Page Down  layer      [ ]  head      Space  play</source>
        <translation>← →  词元      ↑ ↓  步骤      Page Up、Page Down  层      [ ]  头      空格  播放</translation>
    </message>
    <message>
        <source>In</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>Out</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>The embedding (Home)</source>
        <translation>嵌入（Home）</translation>
    </message>
    <message>
        <source>The draw (End)</source>
        <translation>抽样（End）</translation>
    </message>
    <message>
        <source>Layer</source>
        <translation>层</translation>
    </message>
    <message>
        <source>Heads’ push to %1</source>
        <translation>各头对 %1 的贡献</translation>
    </message>
    <message>
        <source>Reading every head…</source>
        <translation>正在读取每个头…</translation>
    </message>
    <message>
        <source>Find the strongest head</source>
        <translation>查找最强的头</translation>
    </message>
    <message>
        <source>Open the head that adds most to the logit of %1</source>
        <translation>打开对 %1 的 logit 贡献最大的头</translation>
    </message>
    <message>
        <source>Layer %1
Its heads add %2 to the logit of %3, and its FFN %4</source>
        <translation>第 %1 层
它的各头为 %3 的 logit 贡献 %2，FFN 贡献 %4</translation>
    </message>
    <message>
        <source>The highest</source>
        <translation>最高的几个</translation>
    </message>
    <message>
        <source>Token id %1</source>
        <translation>词元 ID %1</translation>
    </message>
    <message>
        <source>y, the normalised stream</source>
        <translation>y，归一化后的残差流</translation>
    </message>
    <message>
        <source>A logit for each token</source>
        <translation>每个词元一个 logit</translation>
    </message>
    <message>
        <source>token id</source>
        <translation>词元 ID</translation>
    </message>
    <message>
        <source>Logits</source>
        <translation>Logits</translation>
    </message>
    <message>
        <source>Each token of the vocabulary has a row of weights, and its logit is that row times the stream. </source>
        <translation>词表中的每个词元都有一行权重，它的 logit 就是这一行与残差流的点积。</translation>
    </message>
    <message>
        <source>In this model the rows are the embedding table’s own.</source>
        <translation>在此模型中，这些行就是嵌入表本身。</translation>
    </message>
    <message>
        <source>The better the two line up, the likelier the token.</source>
        <translation>两者方向越一致，该词元的概率越高。</translation>
    </message>
    <message>
        <source>1 block</source>
        <translation>1 个模块</translation>
    </message>
    <message>
        <source>%1 blocks</source>
        <translation>%1 个模块</translation>
    </message>
    <message>
        <source>the stream after each</source>
        <translation>每个模块之后的残差流</translation>
    </message>
    <message>
        <source>Layer %1: h″[%2]</source>
        <translation>第 %1 层：h″[%2]</translation>
    </message>
    <message>
        <source>Reads</source>
        <translation>读入</translation>
    </message>
    <message>
        <source>id %1</source>
        <translation>ID %1</translation>
    </message>
    <message>
        <source>Writes</source>
        <translation>写出</translation>
    </message>
    <message>
        <source>Predicts</source>
        <translation>预测</translation>
    </message>
    <message>
        <source>After ÷ rms the mean is %1, not 0</source>
        <translation>÷ rms 之后均值为 %1，而不是 0</translation>
    </message>
    <message>
        <source>How many values lie in each band. The bold line is the mean, which LayerNorm would move to 0.</source>
        <translation>各区间内有多少个值。粗线是均值，LayerNorm 会把它移到 0。</translation>
    </message>
    <message>
        <source>Channel</source>
        <translation>通道</translation>
    </message>
    <message>
        <source>× gain</source>
        <translation>× 增益</translation>
    </message>
    <message>
        <source>no channel is %1× the median</source>
        <translation>没有通道达到中位数的 %1 倍</translation>
    </message>
    <message>
        <source>%1 over %2× the median: %3 of rms²</source>
        <translation>%1 个超过中位数 %2 倍：占 rms² 的 %3</translation>
    </message>
    <message>
        <source>query heads</source>
        <translation>查询头</translation>
    </message>
    <message>
        <source>KV heads</source>
        <translation>KV 头</translation>
    </message>
    <message>
        <source>Head %1: length %2 before, %3 after</source>
        <translation>头 %1：模长从 %2 变为 %3</translation>
    </message>
    <message>
        <source>Input %1</source>
        <translation>输入 %1</translation>
    </message>
    <message>
        <source>÷ rms %1</source>
        <translation>÷ rms %1</translation>
    </message>
    <message>
        <source>× gain g</source>
        <translation>× 增益 g</translation>
    </message>
    <message>
        <source>learned</source>
        <translation>训练所得</translation>
    </message>
    <message>
        <source>= output %1</source>
        <translation>= 输出 %1</translation>
    </message>
    <message>
        <source>RMSNorm, before attention</source>
        <translation>注意力之前的 RMSNorm</translation>
    </message>
    <message>
        <source>RMSNorm, before the FFN</source>
        <translation>FFN 之前的 RMSNorm</translation>
    </message>
    <message>
        <source>The final RMSNorm</source>
        <translation>最后的 RMSNorm</translation>
    </message>
    <message>
        <source>The stream is divided by its root mean square, then multiplied by a learned gain. Only the scale changes: unlike LayerNorm, it does not remove the mean.</source>
        <translation>残差流除以其均方根，再乘以学得的增益。只有尺度改变：与 LayerNorm 不同，它不减去均值。</translation>
    </message>
    <message>
        <source>Mean and outliers</source>
        <translation>均值与离群值</translation>
    </message>
    <message>
        <source>q of head %1</source>
        <translation>头 %1 的 q</translation>
    </message>
    <message>
        <source>k of KV head %1</source>
        <translation>KV 头 %1 的 k</translation>
    </message>
    <message>
        <source>÷ rms × gain g</source>
        <translation>÷ rms × 增益 g</translation>
    </message>
    <message>
        <source>shared by the heads</source>
        <translation>各头共用</translation>
    </message>
    <message>
        <source>grey before, coloured after</source>
        <translation>灰色为归一化前，彩色为归一化后</translation>
    </message>
    <message>
        <source>QK norm</source>
        <translation>QK 归一化</translation>
    </message>
    <message>
        <source>Each head’s query and key get an RMSNorm of their own, before they are turned. No head can then sharpen its attention just by growing long vectors.</source>
        <translation>每个头的查询和键在旋转之前各自经过一次 RMSNorm。这样，头就无法单靠加长向量来让注意力变得尖锐。</translation>
    </message>
    <message>
        <source>Every head’s length</source>
        <translation>每个头的模长</translation>
    </message>
    <message>
        <source>Mask</source>
        <translation>掩码</translation>
    </message>
    <message>
        <source>−∞: outside the window</source>
        <translation>−∞：窗口之外</translation>
    </message>
    <message>
        <source>Masked: outside the sliding window</source>
        <translation>已屏蔽：在滑动窗口之外</translation>
    </message>
    <message>
        <source>+0: positions %1 to %2 are in sight</source>
        <translation>+0：位置 %1 至 %2 可见</translation>
    </message>
    <message>
        <source>Masked: these tokens come later</source>
        <translation>已屏蔽：这些词元在后面</translation>
    </message>
    <message>
        <source>logits not finite</source>
        <translation>logits 不是有限数</translation>
    </message>
    <message>
        <source>Opening token %1…</source>
        <translation>正在打开词元 %1…</translation>
    </message>
    <message>
        <source>Written before the edits changed; now %1 leads</source>
        <translation>写于干预改动之前；现在 %1 领先</translation>
    </message>
    <message>
        <source>Sampling chose it over the likelier %1</source>
        <translation>采样选中了它，而非概率更高的 %1</translation>
    </message>
    <message>
        <source>The prompt goes on with %1</source>
        <translation>提示词中接下来是 %1</translation>
    </message>
    <message>
        <source>Queries</source>
        <translation>查询</translation>
    </message>
    <message>
        <source>Keys</source>
        <translation>键</translation>
    </message>
    <message>
        <source>Values</source>
        <translation>值</translation>
    </message>
    <message>
        <source>Cached %1[%2] = %3
Low byte first</source>
        <translation>缓存的 %1[%2] = %3
低位字节在前</translation>
    </message>
    <message>
        <source>KV head %1: 2 × %2</source>
        <translation>KV 头 %1：2 × %2</translation>
    </message>
    <message>
        <source>cached: 2×%1×%2 in %3</source>
        <translation>已缓存：2×%1×%2，%3</translation>
    </message>
    <message>
        <source>a token, over %1 layers</source>
        <translation>每词元，共 %1 层</translation>
    </message>
    <message>
        <source>if no heads shared K and V</source>
        <translation>若各头不共享 K 和 V</translation>
    </message>
    <message>
        <source>Queries, keys and values</source>
        <translation>查询、键和值</translation>
    </message>
    <message>
        <source>Three matrices turn x into what each head asks for, what this token answers to, and what it hands over. Keys and values go into the cache; queries are used once.</source>
        <translation>三个矩阵把 x 变成查询（每个头要找什么）、键（此词元能匹配什么）和值（它提供什么）。键和值存入缓存；查询只用一次。</translation>
    </message>
    <message>
        <source>%1 = (row %2 of W) · x%3 = %4</source>
        <translation>%1 = (W 的第 %2 行) · x%3 = %4</translation>
    </message>
    <message>
        <source>Cache row %1</source>
        <translation>缓存第 %1 行</translation>
    </message>
    <message>
        <source>a dial for each pair: thin before, bold after</source>
        <translation>每对一个表盘：细线为旋转前，粗线为旋转后</translation>
    </message>
    <message>
        <source>Pair %1: dimensions %1 and %2
%3 → %4
Turned by %5</source>
        <translation>第 %1 对：维度 %1 和 %2
%3 → %4
旋转了 %5</translation>
    </message>
    <message>
        <source>Position %1, %2 back</source>
        <translation>位置 %1，往前 %2 个</translation>
    </message>
    <message>
        <source>fast pairs: tell distance</source>
        <translation>转得快的对：分辨距离</translation>
    </message>
    <message>
        <source>slow pairs: hardly turn</source>
        <translation>转得慢的对：几乎不动</translation>
    </message>
    <message>
        <source>Pair %1’s part of the score</source>
        <translation>第 %1 对在分数中的分量</translation>
    </message>
    <message>
        <source>the bars add up to %1</source>
        <translation>各柱之和为 %1</translation>
    </message>
    <message>
        <source>The selected position is outside the window, or hidden.</source>
        <translation>所选位置在窗口之外，或已被屏蔽。</translation>
    </message>
    <message>
        <source>, after its RMSNorm</source>
        <translation>，经 RMSNorm 之后</translation>
    </message>
    <message>
        <source>Query of head %1</source>
        <translation>头 %1 的查询</translation>
    </message>
    <message>
        <source>Key of KV head %1</source>
        <translation>KV 头 %1 的键</translation>
    </message>
    <message>
        <source>RoPE, rotary position</source>
        <translation>RoPE，旋转位置编码</translation>
    </message>
    <message>
        <source>Each pair of numbers in a query or key is turned by an angle that grows with the position%1. A score then depends on the distance between two tokens, not on their places.</source>
        <translation>查询或键中的每一对数都旋转一个随位置增大的角度%1。于是分数只取决于两个词元的距离，而与它们各自的位置无关。</translation>
    </message>
    <message>
        <source>, and scaled (YaRN)</source>
        <translation>，并加以缩放（YaRN）</translation>
    </message>
    <message>
        <source>A score by frequency</source>
        <translation>按频率分解分数</translation>
    </message>
    <message>
        <source>embedding</source>
        <translation>嵌入</translation>
    </message>
    <message>
        <source>attention and FFN of each layer, in turn</source>
        <translation>依次为各层的注意力和 FFN</translation>
    </message>
    <message>
        <source>layer %1</source>
        <translation>第 %1 层</translation>
    </message>
    <message>
        <source>The embedding</source>
        <translation>嵌入</translation>
    </message>
    <message>
        <source>Layer %1’s attention</source>
        <translation>第 %1 层的注意力</translation>
    </message>
    <message>
        <source>Layer %1’s FFN</source>
        <translation>第 %1 层的 FFN</translation>
    </message>
    <message>
        <source>%1 adds %2, making %3</source>
        <translation>%1 贡献 %2，累计 %3</translation>
    </message>
    <message>
        <source>Logit by layer</source>
        <translation>逐层的 logit</translation>
    </message>
    <message>
        <source>%1 ends at %2</source>
        <translation>%1 最终为 %2</translation>
    </message>
    <message>
        <source>off</source>
        <translation>停用</translation>
    </message>
    <message>
        <source>Temperature</source>
        <translation>温度</translation>
    </message>
    <message>
        <source>Top-k</source>
        <translation>Top-k</translation>
    </message>
    <message>
        <source>Top-p</source>
        <translation>Top-p</translation>
    </message>
    <message>
        <source>Min-p</source>
        <translation>Min-p</translation>
    </message>
    <message>
        <source>Repetition penalty</source>
        <translation>重复惩罚</translation>
    </message>
    <message>
        <source>Try it</source>
        <translation>试一试</translation>
    </message>
    <message>
        <source>Reset</source>
        <translation>重置</translation>
    </message>
    <message>
        <source>Back to the settings that this token had</source>
        <translation>恢复此词元生成时的设置</translation>
    </message>
    <message>
        <source>positions moved</source>
        <translation>移动的位置数</translation>
    </message>
    <message>
        <source>Moved by %1</source>
        <translation>移动 %1</translation>
    </message>
    <message>
        <source>Both move</source>
        <translation>两者都移动</translation>
    </message>
    <message>
        <source>Only the query moves</source>
        <translation>只移动查询</translation>
    </message>
    <message>
        <source>q at %1, k at %2</source>
        <translation>q 在 %1，k 在 %2</translation>
    </message>
    <message>
        <source>As they are</source>
        <translation>保持原位</translation>
    </message>
    <message>
        <source>only the distance counts</source>
        <translation>只有距离起作用</translation>
    </message>
    <message>
        <source>Shift the positions</source>
        <translation>平移位置</translation>
    </message>
    <message>
        <source>Before the blocks</source>
        <translation>各模块之前</translation>
    </message>
    <message>
        <source>After the blocks · step %1 of 3</source>
        <translation>各模块之后 · 第 %1 步，共 3 步</translation>
    </message>
    <message>
        <source>Layer %1 · step %2 of %3</source>
        <translation>第 %1 层 · 第 %2 步，共 %3 步</translation>
    </message>
    <message>
        <source>‹ Back</source>
        <translation>‹ 返回</translation>
    </message>
    <message>
        <source>To the number that led here (Backspace)</source>
        <translation>回到引向此处的那个数（Backspace）</translation>
    </message>
    <message>
        <source>Switch on</source>
        <translation>启用</translation>
    </message>
    <message>
        <source>Switch off</source>
        <translation>停用</translation>
    </message>
    <message>
        <source>Take this edit back</source>
        <translation>撤销此干预</translation>
    </message>
    <message>
        <source>Zero this head’s output at every position</source>
        <translation>在所有位置把这个头的输出置零</translation>
    </message>
    <message>
        <source>%1 NaN or infinite</source>
        <translation>%1 个为 NaN 或无穷大</translation>
    </message>
    <message>
        <source>mean %1 · rms %2</source>
        <translation>均值 %1 · rms %2</translation>
    </message>
    <message>
        <source>If the model stopped before, at %1</source>
        <translation>若模型在相加之前停下（%1）</translation>
    </message>
    <message>
        <source>and after, at %1</source>
        <translation>以及相加之后（%1）</translation>
    </message>
    <message>
        <source>length %1</source>
        <translation>模长 %1</translation>
    </message>
    <message>
        <source>the stream’s length</source>
        <translation>相对于残差流的模长</translation>
    </message>
    <message>
        <source>cosine to the stream</source>
        <translation>与残差流的余弦</translation>
    </message>
    <message>
        <source>push on the prediction</source>
        <translation>对预测的贡献</translation>
    </message>
    <message>
        <source>%1, the stream</source>
        <translation>%1，残差流</translation>
    </message>
    <message>
        <source>Add the FFN to the stream</source>
        <translation>把 FFN 加到残差流</translation>
    </message>
    <message>
        <source>Add attention to the stream</source>
        <translation>把注意力加到残差流</translation>
    </message>
    <message>
        <source>What the heads fetched is added to the stream, value by value. Nothing is replaced, so all that earlier layers wrote is still there.</source>
        <translation>各头取回的内容逐元素加到残差流上。没有任何内容被替换，之前各层写入的都还在。</translation>
    </message>
    <message>
        <source>The FFN’s output is added to the stream, which ends the block. </source>
        <translation>FFN 的输出加到残差流上，这个模块到此结束。</translation>
    </message>
    <message>
        <source>A last RMSNorm and the unembedding turn the sum into logits.</source>
        <translation>最后一次 RMSNorm 和反嵌入把这个和变成 logits。</translation>
    </message>
    <message>
        <source>The sum is the next layer’s input, as wide as it came in.</source>
        <translation>这个和就是下一层的输入，宽度与进来时相同。</translation>
    </message>
    <message>
        <source>Logit lens</source>
        <translation>Logit 透镜</translation>
    </message>
    <message>
        <source>From the other device</source>
        <translation>来自另一台设备</translation>
    </message>
    <message>
        <source>Add</source>
        <translation>相加</translation>
    </message>
    <message>
        <source>Cache write</source>
        <translation>写入缓存</translation>
    </message>
    <message>
        <source>Your edit</source>
        <translation>你的干预</translation>
    </message>
    <message>
        <source>All %1 blocks</source>
        <translation>全部 %1 个模块</translation>
    </message>
    <message>
        <source>%1 µs</source>
        <translation>%1 µs</translation>
    </message>
    <message>
        <source>%1 ms</source>
        <translation>%1 ms</translation>
    </message>
    <message>
        <source>These steps ran fused, as one operation, so they have one time.</source>
        <translation>这些步骤融合为一个算子运行，因此只有一个耗时。</translation>
    </message>
    <message>
        <source>The median of %1 runs of this token. “Reads” counts the weights and the cache, each once: reading them is what limits the speed of a reply.</source>
        <translation>此词元运行 %1 次的中位数。“读入”把权重和缓存各计一次：限制回复速度的正是读取它们。</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>耗时</translation>
    </message>
    <message>
        <source>GB/s</source>
        <translation>GB/s</translation>
    </message>
    <message>
        <source>Operation (+ joins steps that ran as one)</source>
        <translation>算子（+ 连接融合运行的步骤）</translation>
    </message>
    <message>
        <source>Timing this token…</source>
        <translation>正在为此词元计时…</translation>
    </message>
    <message>
        <source>%1 of the token’s %2</source>
        <translation>占此词元 %2 的 %1</translation>
    </message>
    <message>
        <source>%1 in all</source>
        <translation>共 %1</translation>
    </message>
    <message>
        <source>no scaling</source>
        <translation>无缩放</translation>
    </message>
    <message>
        <source>linear scaling ×%1</source>
        <translation>线性缩放 ×%1</translation>
    </message>
    <message>
        <source>Llama 3 scaling ×%1</source>
        <translation>Llama 3 缩放 ×%1</translation>
    </message>
    <message>
        <source>YaRN ×%1</source>
        <translation>YaRN ×%1</translation>
    </message>
    <message>
        <source>scaled pair by pair</source>
        <translation>逐对缩放</translation>
    </message>
    <message>
        <source>base %1, %2</source>
        <translation>基数 %1，%2</translation>
    </message>
    <message>
        <source>Pair %1 turns once in %2 tokens</source>
        <translation>第 %1 对每 %2 个词元转一圈</translation>
    </message>
    <message>
        <source>
Without the scaling, once in %1</source>
        <translation>
若不缩放，每 %1 个转一圈</translation>
    </message>
    <message>
        <source>position %1</source>
        <translation>位置 %1</translation>
    </message>
    <message>
        <source>The model reads %1, which is outlined, and gives the next token %2 a probability of %3. Let us follow that one pass. You can click any other word as we go.</source>
        <translation>模型读入带框的 %1，并给下一个词元 %2 的概率是 %3。我们来跟踪这一次前向计算。途中你可以点击其他任何词。</translation>
    </message>
    <message>
        <source>Inside, %1 is a vector of %2 numbers, and each of %3 layers adds to it. It enters layer %4 with a length of %5. Hover over a strip to read a value.</source>
        <translation>在模型内部，%1 是由 %2 个数组成的向量，%3 层中的每一层都把结果加到它上面。它进入第 %4 层时模长为 %5。把指针停在色带上可以读出数值。</translation>
    </message>
    <message>
        <source>Three matrices turn the vector into queries (%1), keys (%2) and values (%2), of %3 numbers each. A query is used once. Keys and values go into the cache, for later tokens to read.</source>
        <translation>三个矩阵把向量变成查询（%1 个）、键（%2 个）和值（%2 个），每个含 %3 个数。查询只用一次。键和值存入缓存，供后面的词元读取。</translation>
    </message>
    <message>
        <source>Head %1 scores its query against the keys of the %2 tokens so far. It puts %3 of its attention on %4, at position %5, and fetches that share of its value.</source>
        <translation>头 %1 用它的查询给目前 %2 个词元的键打分。它把 %3 的注意力放在位置 %5 的 %4 上，并按这个比例取回它的值。</translation>
    </message>
    <message>
        <source>The FFN sees this token alone. Each of its %1 neurons has a gate that decides how much it adds to the vector. The strongest here is neuron %2, at %3.</source>
        <translation>FFN 只看这一个词元。它有 %1 个神经元，每个都由门控决定向向量加入多少。这里最强的是神经元 %2，数值为 %3。</translation>
    </message>
    <message>
        <source>After the last layer, the vector gives each token a score, its logit. Of the %1 that %2 gets, this layer’s attention adds %3 and its FFN %4.</source>
        <translation>最后一层之后，向量给每个词元一个分数，即 logit。在 %2 得到的 %1 中，本层的注意力贡献 %3，FFN 贡献 %4。</translation>
    </message>
    <message>
        <source>Every token leaves a key and a value in every layer: 2 × %1 layers × %2 KV heads × %3 numbers, which in %4 is %5. The %6 cached tokens of this chat take %7.</source>
        <translation>每个词元在每一层都留下键和值：2 × %1 层 × %2 个 KV 头 × %3 个数，以 %4 存储即 %5。此对话缓存的 %6 个词元占 %7。</translation>
    </message>
    <message>
        <source>A full context of %1 tokens takes %2. For %3 in f16, the same product is %4 a token and %5 at %6 tokens, for each chat. Move a slider to see what fits.</source>
        <translation>%1 个词元的完整上下文占 %2。对于 f16 下的 %3，同样的乘积是每词元 %4，每个对话到 %6 个词元时为 %5。移动滑块，看看能装下多少。</translation>
    </message>
    <message>
        <source>One token</source>
        <translation>一个词元</translation>
    </message>
    <message>
        <source>The feed-forward network</source>
        <translation>前馈网络</translation>
    </message>
    <message>
        <source>What the block added</source>
        <translation>模块加入了什么</translation>
    </message>
    <message>
        <source>What the token leaves behind</source>
        <translation>词元留下了什么</translation>
    </message>
    <message>
        <source>The cache arithmetic</source>
        <translation>缓存大小怎么算</translation>
    </message>
    <message>
        <source>β, the margin’s scale</source>
        <translation>β，间隔的尺度</translation>
    </message>
    <message>
        <source>With a high β a small step from the reference already lowers the loss, so the policy stays close to it.</source>
        <translation>β 较高时，稍微偏离参考模型就能降低损失，所以策略模型会与它保持接近。</translation>
    </message>
    <message>
        <source>Trial</source>
        <translation>试验</translation>
    </message>
    <message>
        <source>Trial %1: the same place, with other words</source>
        <translation>试验 %1：位置相同，用词不同</translation>
    </message>
    <message>
        <source>Fact</source>
        <translation>事实</translation>
    </message>
    <message>
        <source>Fact %1</source>
        <translation>事实 %1</translation>
    </message>
    <message>
        <source>Asked</source>
        <translation>提问</translation>
    </message>
    <message>
        <source>Reply</source>
        <translation>回复</translation>
    </message>
    <message>
        <source>The grey words are given. The model goes on from them, greedily.</source>
        <translation>灰色的词是给定的。模型从那里开始贪心续写。</translation>
    </message>
    <message>
        <source>Found</source>
        <translation>找到</translation>
    </message>
    <message>
        <source>Missed</source>
        <translation>未找到</translation>
    </message>
    <message>
        <source>It gives “%1” a probability of %2</source>
        <translation>它给“%1”的概率为 %2</translation>
    </message>
    <message>
        <source>Heads that look at the fact</source>
        <translation>关注这条事实的头</translation>
    </message>
    <message>
        <source>Heads that look at the facts</source>
        <translation>关注这些事实的头</translation>
    </message>
    <message>
        <source>as it answers</source>
        <translation>回答时</translation>
    </message>
    <message>
        <source>layer.head</source>
        <translation>层.头</translation>
    </message>
    <message>
        <source>start</source>
        <translation>开头</translation>
    </message>
    <message>
        <source>question</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>%1 of its attention is on the fact</source>
        <translation>它 %1 的注意力在这条事实上</translation>
    </message>
    <message>
        <source>%1 of its attention is on fact 1, and %2 on fact 2</source>
        <translation>它 %1 的注意力在事实 1 上，%2 在事实 2 上</translation>
    </message>
    <message>
        <source>Layer %1, head %2: %3.
Click to open it on the Block page.</source>
        <translation>第 %1 层，头 %2：%3。
点击可在“模块”页打开。</translation>
    </message>
    <message>
        <source>This has not been asked yet. After a run, a cell shows the model’s reply and the heads that looked at the fact, and opens as a chat.</source>
        <translation>这一项还没有提问。运行之后，单元格会显示模型的回复和关注事实的头，并可作为对话打开。</translation>
    </message>
    <message>
        <source>Open as a chat</source>
        <translation>作为对话打开</translation>
    </message>
    <message>
        <source>A new chat with these very tokens, tinted by the first head</source>
        <translation>用这些词元新建对话，按第一个头着色</translation>
    </message>
    <message>
        <source>%1 tokens in the prompt</source>
        <translation>提示词含 %1 个词元</translation>
    </message>
    <message>
        <source>Start</source>
        <translation>开头</translation>
    </message>
    <message>
        <source>End</source>
        <translation>结尾</translation>
    </message>
    <message>
        <source>Not asked yet</source>
        <translation>尚未提问</translation>
    </message>
    <message>
        <source>%1. The right answer has a probability of %2</source>
        <translation>%1。正确答案的概率为 %2</translation>
    </message>
    <message>
        <source>trained to %1</source>
        <translation>训练长度 %1</translation>
    </message>
    <message>
        <source>never trained on</source>
        <translation>从未训练过</translation>
    </message>
    <message>
        <source>One fact</source>
        <translation>一条事实</translation>
    </message>
    <message>
        <source>Two facts</source>
        <translation>两条事实</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
    <message>
        <source>found past it</source>
        <translation>超出后找到</translation>
    </message>
    <message>
        <source>found up to the trained length</source>
        <translation>训练长度之内找到</translation>
    </message>
    <message>
        <source>%1 tokens, %2 deep</source>
        <translation>%1 个词元，深度 %2</translation>
    </message>
    <message>
        <source>%1 of %2 found</source>
        <translation>%2 次中找到 %1 次</translation>
    </message>
    <message>
        <source>Open a model to test it.</source>
        <translation>请打开一个模型来测试。</translation>
    </message>
    <message>
        <source>Can it find one fact?</source>
        <translation>它能找到一条事实吗？</translation>
    </message>
    <message>
        <source>Can it join two facts?</source>
        <translation>它能串联两条事实吗？</translation>
    </message>
    <message>
        <source>One sentence is hidden in a long text, and the question comes last. A cell says whether the model answered, and the probability of the right word.</source>
        <translation>一个句子藏在长文本中，问题放在最后。单元格显示模型是否答对，以及正确词的概率。</translation>
    </message>
    <message>
        <source>One sentence names a room. Half the text away, a list gives the colours of %1 rooms, so a guess among them is right 1 time in %1.</source>
        <translation>一个句子提到一个房间。相隔半篇文本处有一张列表，给出 %1 个房间的颜色，所以随意猜测每 %1 次能对 1 次。</translation>
    </message>
    <message>
        <source>Tokens</source>
        <translation>词元</translation>
    </message>
    <message>
        <source>The file was not saved</source>
        <translation>文件未保存</translation>
    </message>
    <message>
        <source>hidden from it</source>
        <translation>对它屏蔽</translation>
    </message>
    <message>
        <source>a token sees</source>
        <translation>词元可见</translation>
    </message>
    <message>
        <source>lead %1</source>
        <translation>领先 %1</translation>
    </message>
    <message>
        <source>The right answer’s logit less the wrong one’s.
The likeliest token is %1, with %2.</source>
        <translation>正确答案的 logit 减去错误答案的 logit。
最可能的词元是 %1，概率 %2。</translation>
    </message>
    <message>
        <source>Heads that matter most</source>
        <translation>最关键的头</translation>
    </message>
    <message>
        <source>How it works</source>
        <translation>原理</translation>
    </message>
    <message>
        <source>The model reads the corrupted prompt, but one of its values is swapped for what it was on the clean prompt. If the right answer comes back, that value carried it.</source>
        <translation>模型读入受扰提示词，但其中一个数值被换成它在原始提示词上的值。如果正确答案回来了，就说明是这个数值携带了它。</translation>
    </message>
    <message>
        <source>Each cell is one such run. Its recovery is 0 if nothing changed, and 1 if the right answer leads by as much as on the clean prompt.</source>
        <translation>每个单元格就是这样一次运行。毫无变化时恢复度为 0；正确答案的领先量与原始提示词相同时为 1。</translation>
    </message>
    <message>
        <source>The chat’s edits play no part here.</source>
        <translation>对话中的干预在这里不起作用。</translation>
    </message>
    <message>
        <source>Open on the Block page</source>
        <translation>在“模块”页打开</translation>
    </message>
    <message>
        <source>Opens the clean prompt as a new chat. Yours stays in the list.</source>
        <translation>把原始提示词作为新对话打开。你的对话仍在列表中。</translation>
    </message>
    <message>
        <source>recovers %1</source>
        <translation>恢复 %1</translation>
    </message>
    <message>
        <source>(patched lead − corrupted lead) / (clean lead − corrupted lead)</source>
        <translation>(修补后领先量 − 受扰领先量) / (原始领先量 − 受扰领先量)</translation>
    </message>
    <message>
        <source>Corrupted</source>
        <translation>受扰</translation>
    </message>
    <message>
        <source>Patched</source>
        <translation>修补后</translation>
    </message>
    <message>
        <source>Clean</source>
        <translation>原始</translation>
    </message>
    <message>
        <source>
recovers %1</source>
        <translation>
恢复 %1</translation>
    </message>
    <message>
        <source>
not tried yet</source>
        <translation>
尚未尝试</translation>
    </message>
    <message>
        <source>Give two prompts of equal length that lead to different answers.</source>
        <translation>请给出两条长度相同、答案不同的提示词。</translation>
    </message>
    <message>
        <source>Residual</source>
        <translation>残差</translation>
    </message>
    <message>
        <source>FFN</source>
        <translation>FFN</translation>
    </message>
    <message>
        <source>Heads</source>
        <translation>头</translation>
    </message>
    <message>
        <source>Layers run downwards. A head is patched at all tokens.</source>
        <translation>各层自上而下排列。
每个头在所有词元处修补。</translation>
    </message>
    <message>
        <source>Residual at layer %1, token %2</source>
        <translation>第 %1 层、词元 %2 处的残差</translation>
    </message>
    <message>
        <source>Attention %1 at token %2</source>
        <translation>词元 %2 处的注意力 %1</translation>
    </message>
    <message>
        <source>FFN %1 at token %2</source>
        <translation>词元 %2 处的 FFN %1</translation>
    </message>
    <message>
        <source>Head %1.%2</source>
        <translation>头 %1.%2</translation>
    </message>
    <message>
        <source>Greedy</source>
        <translation>贪心</translation>
    </message>
    <message>
        <source>Both from seed %1</source>
        <translation>都使用种子 %1</translation>
    </message>
    <message>
        <source>It looks at what followed this token last time, and so can copy.
The score is the mean of A[t, t − 49] over the second saying.</source>
        <translation>它关注此词元上次出现时后面跟着什么，因此能够复制。
分数是第二遍中 A[t, t − 49] 的均值。</translation>
    </message>
    <message>
        <source>It looks one token back.
The score is the mean of A[t, t − 1].</source>
        <translation>它关注前一个词元。
分数是 A[t, t − 1] 的均值。</translation>
    </message>
    <message>
        <source>It rests on the first token when it finds nothing to read.
The score is the mean of A[t, 0].</source>
        <translation>没有内容可读时，它停在第一个词元上。
分数是 A[t, 0] 的均值。</translation>
    </message>
    <message>
        <source>ends at rank %1</source>
        <translation>最终排第 %1</translation>
    </message>
    <message>
        <source>leads only at the end</source>
        <translation>到最后才领先</translation>
    </message>
    <message>
        <source>leads from layer %1 on</source>
        <translation>从第 %1 层起领先</translation>
    </message>
    <message>
        <source>Through the layers</source>
        <translation>逐层变化</translation>
    </message>
    <message>
        <source>layer 0</source>
        <translation>第 0 层</translation>
    </message>
    <message>
        <source>probability</source>
        <translation>概率</translation>
    </message>
    <message>
        <source>rank, log scale</source>
        <translation>排名，对数刻度</translation>
    </message>
    <message>
        <source>After layer %1</source>
        <translation>第 %1 层之后</translation>
    </message>
    <message>
        <source>
%1  rank %2, %3</source>
        <translation>
%1  排名 %2，%3</translation>
    </message>
    <message>
        <source>Position %1, after layer %2</source>
        <translation>位置 %1，第 %2 层之后</translation>
    </message>
    <message>
        <source>Search the vocabulary</source>
        <translation>搜索词表</translation>
    </message>
    <message>
        <source>No comparison</source>
        <translation>不比较</translation>
    </message>
    <message>
        <source>Zero its output at every position, and see what changes</source>
        <translation>在所有位置把它的输出置零，看看有什么变化</translation>
    </message>
    <message>
        <source>
Double-click to open it on the Block page</source>
        <translation>
双击可在“模块”页打开</translation>
    </message>
    <message>
        <source>Step through its arithmetic</source>
        <translation>逐步查看它的运算</translation>
    </message>
    <message>
        <source>Ask why it wrote a word</source>
        <translation>问问它为什么写下这个词</translation>
    </message>
    <message>
        <source>Send a message, then click a word of the reply to see what in the model chose it.</source>
        <translation>发送一条消息，再点击回复中的一个词，看看是模型的哪些部分选择了它。</translation>
    </message>
    <message>
        <source>
%1 head, score %2</source>
        <translation>
%1头，分数 %2</translation>
    </message>
    <message>
        <source>Induction</source>
        <translation>归纳</translation>
    </message>
    <message>
        <source>Previous token</source>
        <translation>前一词元</translation>
    </message>
    <message>
        <source>Sink</source>
        <translation>汇聚</translation>
    </message>
    <message>
        <source>Range %1 to %2; marked beyond ±%3</source>
        <translation>范围 %1 至 %2；超出 ±%3 的已标出</translation>
    </message>
    <message>
        <source>
%1 values are NaN or infinite</source>
        <translation>
%1 个值为 NaN 或无穷大</translation>
    </message>
    <message>
        <source>
The largest of %1 to %2</source>
        <translation>
%1 至 %2 中的最大值</translation>
    </message>
    <message>
        <source>; scroll to zoom</source>
        <translation>；滚动可缩放</translation>
    </message>
    <message>
        <source>The Why page ranks the heads behind a word, and lets you switch one off. The Guide answers common questions on live views, and the Library has real models.</source>
        <translation>“探因”页按贡献列出一个词背后的各个头，还可以停用其中之一。“指南”用实时视图解答常见问题，“模型库”中则有真正的模型。</translation>
    </message>
    <message>
        <source>Where to go next</source>
        <translation>接下来看什么</translation>
    </message>
    <message>
        <source>The token before or after</source>
        <translation>上一个或下一个词元</translation>
    </message>
    <message>
        <source>The step before or after</source>
        <translation>上一步或下一步</translation>
    </message>
    <message>
        <source>The layer before or after</source>
        <translation>上一层或下一层</translation>
    </message>
    <message>
        <source>The head before or after</source>
        <translation>上一个或下一个头</translation>
    </message>
    <message>
        <source>The embedding, or the draw</source>
        <translation>嵌入或抽样</translation>
    </message>
    <message>
        <source>Follow the model as it writes</source>
        <translation>模型生成时跟随最新词元</translation>
    </message>
    <message>
        <source>Play or pause the steps</source>
        <translation>播放或暂停步骤</translation>
    </message>
    <message>
        <source>Saved</source>
        <translation>已保存</translation>
    </message>
    <message>
        <source>logit[%1] = (row %1 of U) · y = %2</source>
        <translation>logit[%1] = (U 的第 %1 行) · y = %2</translation>
    </message>
</context>
<context>
    <name>lamella::AlternativesCard</name>
    <message>
        <source>Reading %1 it predicted</source>
        <translation>读入 %1 后，模型的预测</translation>
    </message>
    <message>
        <source>Reading</source>
        <translation>读入</translation>
    </message>
    <message>
        <source>it</source>
        <translation>后的</translation>
    </message>
    <message>
        <source>predicted</source>
        <translation>预测</translation>
    </message>
    <message>
        <source>Branch to id %1</source>
        <translation>分支到 ID %1</translation>
    </message>
</context>
<context>
    <name>lamella::AttributionTool</name>
    <message>
        <source>Layer %1, head %2</source>
        <translation>第 %1 层，头 %2</translation>
    </message>
    <message>
        <source>This head is switched off, so it adds nothing.</source>
        <translation>这个头已停用，因此没有贡献。</translation>
    </message>
    <message>
        <source>It adds %1, which it reads from these tokens.</source>
        <translation>它贡献 %1，来自以下词元。</translation>
    </message>
    <message>
        <source>Position %1, %2</source>
        <translation>位置 %1，%2</translation>
    </message>
    <message>
        <source>Token</source>
        <translation>词元</translation>
    </message>
    <message>
        <source>Attention</source>
        <translation>注意力</translation>
    </message>
    <message>
        <source>Push</source>
        <translation>贡献</translation>
    </message>
    <message>
        <source>Layer %1’s FFN</source>
        <translation>第 %1 层的 FFN</translation>
    </message>
    <message>
        <source>%1 neurons</source>
        <translation>%1 个神经元</translation>
    </message>
    <message>
        <source>Reading this layer’s weights…</source>
        <translation>正在读取本层的权重…</translation>
    </message>
    <message>
        <source>This FFN is switched off, so it adds nothing.</source>
        <translation>这个 FFN 已停用，因此没有贡献。</translation>
    </message>
    <message>
        <source>It adds %1, the sum of its neurons’ pushes.</source>
        <translation>它贡献 %1，即各神经元的贡献之和。</translation>
    </message>
    <message>
        <source>Neuron %1</source>
        <translation>神经元 %1</translation>
    </message>
    <message>
        <source>Neuron</source>
        <translation>神经元</translation>
    </message>
    <message>
        <source>Activation</source>
        <translation>激活值</translation>
    </message>
    <message>
        <source>The embedding</source>
        <translation>嵌入</translation>
    </message>
    <message>
        <source>The embedding of %1 adds %2 to %3. It is in the stream before any layer has run, so it knows nothing of the other tokens.</source>
        <translation>%1 的嵌入为 %3 贡献 %2。它在任何一层运行之前就已在残差流中，因此对其他词元一无所知。</translation>
    </message>
    <message>
        <source>What pushed it</source>
        <translation>是什么推动了它</translation>
    </message>
    <message>
        <source>orange for, blue against</source>
        <translation>橙色支持，蓝色反对</translation>
    </message>
    <message>
        <source>Every head and FFN adds a vector to the stream, so each one’s push on %1 can be read off, and the pushes add up to it.</source>
        <translation>每个头和 FFN 都向残差流加入一个向量，因此可以读出各自对 %1 的贡献；把这些贡献相加，正好得到它。</translation>
    </message>
    <message>
        <source>layer</source>
        <translation>层</translation>
    </message>
    <message>
        <source>Heads</source>
        <translation>头</translation>
    </message>
    <message>
        <source>FFN</source>
        <translation>FFN</translation>
    </message>
    <message>
        <source>Total so far</source>
        <translation>累计</translation>
    </message>
    <message>
        <source>I induction · P previous token · S sink</source>
        <translation>I 归纳 · P 前一词元 · S 汇聚</translation>
    </message>
    <message>
        <source>Reading every head’s weights…</source>
        <translation>正在读取每个头的权重…</translation>
    </message>
    <message>
        <source>embedding</source>
        <translation>嵌入</translation>
    </message>
    <message>
        <source>What the token that is read brings by itself</source>
        <translation>读入的词元自身带来的部分</translation>
    </message>
    <message>
        <source>%1 heads</source>
        <translation>%1 个头</translation>
    </message>
    <message>
        <source>%1 FFNs</source>
        <translation>%1 个 FFN</translation>
    </message>
    <message>
        <source>rounding</source>
        <translation>舍入</translation>
    </message>
    <message>
        <source>The model rounds activations for speed; with exact arithmetic next to nothing is left</source>
        <translation>模型为提速会对激活值舍入；使用精确运算时，这一项几乎为零</translation>
    </message>
    <message>
        <source>the lead</source>
        <translation>领先量</translation>
    </message>
    <message>
        <source>the logit</source>
        <translation>logit</translation>
    </message>
    <message>
        <source>From the model’s own logits</source>
        <translation>来自模型自己的 logits</translation>
    </message>
    <message>
        <source>steering</source>
        <translation>引导</translation>
    </message>
    <message>
        <source>What the active edits add to the stream</source>
        <translation>当前的干预向残差流加入的内容</translation>
    </message>
    <message>
        <source>off</source>
        <translation>停用</translation>
    </message>
    <message>
        <source>Layer %1: %2 after its heads, and %3 after its FFN</source>
        <translation>第 %1 层：各头之后为 %2，FFN 之后为 %3</translation>
    </message>
    <message>
        <source>Strongest pushes</source>
        <translation>最强的贡献</translation>
    </message>
    <message>
        <source>Heads for</source>
        <translation>支持的头</translation>
    </message>
    <message>
        <source>Heads against</source>
        <translation>反对的头</translation>
    </message>
    <message>
        <source>FFNs</source>
        <translation>FFN</translation>
    </message>
    <message>
        <source>Tokens</source>
        <translation>词元</translation>
    </message>
    <message>
        <source>No head pushes this way.</source>
        <translation>没有朝这个方向推动的头。</translation>
    </message>
    <message>
        <source>Layer %1</source>
        <translation>第 %1 层</translation>
    </message>
    <message>
        <source>Reading the cached values…</source>
        <translation>正在读取缓存的值…</translation>
    </message>
    <message>
        <source>All heads together bring %1 from position %2, and head %3 most of all</source>
        <translation>所有头共从位置 %2 带来 %1，其中头 %3 最多</translation>
    </message>
    <message>
        <source>by %1</source>
        <translation>来自 %1</translation>
    </message>
    <message>
        <source>Attribution</source>
        <translation>归因</translation>
    </message>
    <message>
        <source>Every part’s push</source>
        <translation>每个部件的贡献</translation>
    </message>
    <message>
        <source>The selected head’s source tokens</source>
        <translation>所选头的来源词元</translation>
    </message>
    <message>
        <source>The selected FFN’s neurons</source>
        <translation>所选 FFN 的神经元</translation>
    </message>
    <message>
        <source>Source tokens over all heads</source>
        <translation>所有头的来源词元</translation>
    </message>
    <message>
        <source>Layer %1, head %2 adds %3 to %4</source>
        <translation>第 %1 层的头 %2 为 %4 贡献 %3</translation>
    </message>
    <message>
        <source>Layer %1’s FFN adds %2 to %3</source>
        <translation>第 %1 层的 FFN 为 %3 贡献 %2</translation>
    </message>
</context>
<context>
    <name>lamella::BestOfForm</name>
    <message>
        <source>Sample</source>
        <translation>采样</translation>
    </message>
    <message>
        <source>Prompt</source>
        <translation>提示词</translation>
    </message>
    <message>
        <source>A prompt to answer several times</source>
        <translation>要多次回答的提示词</translation>
    </message>
    <message>
        <source>Answers</source>
        <translation>回答数</translation>
    </message>
    <message>
        <source>N. Up to %1 are written at once</source>
        <translation>即 N。最多同时生成 %1 个</translation>
    </message>
    <message>
        <source>Temperature</source>
        <translation>温度</translation>
    </message>
    <message>
        <source>Higher gives more varied answers</source>
        <translation>越高，回答越多样</translation>
    </message>
    <message>
        <source>Tokens</source>
        <translation>词元数</translation>
    </message>
    <message>
        <source>An answer is cut off after this many</source>
        <translation>超过此数量的回答会被截断</translation>
    </message>
    <message>
        <source>Seed</source>
        <translation>随机种子</translation>
    </message>
    <message>
        <source>Answer #k is drawn with this seed plus k</source>
        <translation>第 k 个回答使用此种子加 k</translation>
    </message>
    <message>
        <source>Reference</source>
        <translation>参考模型</translation>
    </message>
    <message>
        <source>Type a prompt</source>
        <translation>请输入提示词</translation>
    </message>
    <message>
        <source>Open a model first</source>
        <translation>请先打开模型</translation>
    </message>
</context>
<context>
    <name>lamella::BestOfTool</name>
    <message>
        <source>Sample several answers, and keep the best</source>
        <translation>采样多个回答，留下最好的</translation>
    </message>
    <message>
        <source>The model reads the prompt once and writes all the answers side by side. Which of them is best depends on the judge: its own likelihood, a reward, or you.</source>
        <translation>模型只读一次提示词，然后并行写出所有回答。哪个最好取决于评判：模型自己的似然、某种奖励，或者你。</translation>
    </message>
    <message>
        <source>Scoring…</source>
        <translation>正在评分…</translation>
    </message>
    <message>
        <source>Choose a reference</source>
        <translation>请选择参考模型</translation>
    </message>
    <message>
        <source>Click to score</source>
        <translation>点击评分</translation>
    </message>
    <message>
        <source>Answers and scores</source>
        <translation>回答与得分</translation>
    </message>
    <message>
        <source>Chosen and rejected pairs as JSON Lines</source>
        <translation>偏好与被拒回答对，另存为 JSON Lines</translation>
    </message>
    <message>
        <source>Writing</source>
        <translation>正在生成</translation>
    </message>
    <message>
        <source>Scoring</source>
        <translation>正在评分</translation>
    </message>
    <message>
        <source>No answers yet</source>
        <translation>还没有回答</translation>
    </message>
    <message>
        <source>The judges</source>
        <translation>各种评判</translation>
    </message>
    <message>
        <source>The answers</source>
        <translation>所有回答</translation>
    </message>
    <message>
        <source>The selected answer</source>
        <translation>所选回答</translation>
    </message>
    <message>
        <source>Places by judge</source>
        <translation>各评判下的名次</translation>
    </message>
    <message>
        <source>Score by length</source>
        <translation>得分与长度</translation>
    </message>
</context>
<context>
    <name>lamella::BlockHeader</name>
    <message>
        <source>Play</source>
        <translation>播放</translation>
    </message>
    <message>
        <source>Pause</source>
        <translation>暂停</translation>
    </message>
    <message>
        <source>Token</source>
        <translation>词元</translation>
    </message>
    <message>
        <source>Previous token</source>
        <translation>上一个词元</translation>
    </message>
    <message>
        <source>Left</source>
        <translation>左方向键</translation>
    </message>
    <message>
        <source>Step</source>
        <translation>步骤</translation>
    </message>
    <message>
        <source>Previous step</source>
        <translation>上一步</translation>
    </message>
    <message>
        <source>Up</source>
        <translation>上方向键</translation>
    </message>
    <message>
        <source>Play the steps</source>
        <translation>逐步播放</translation>
    </message>
    <message>
        <source>Space</source>
        <translation>空格键</translation>
    </message>
    <message>
        <source>Next step</source>
        <translation>下一步</translation>
    </message>
    <message>
        <source>Down</source>
        <translation>下方向键</translation>
    </message>
    <message>
        <source>Next token</source>
        <translation>下一个词元</translation>
    </message>
    <message>
        <source>Right</source>
        <translation>右方向键</translation>
    </message>
    <message>
        <source>Follow</source>
        <translation>跟随</translation>
    </message>
    <message>
        <source>Follow the model as it writes</source>
        <translation>模型生成时跟随最新词元</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>%1, predicting %2 (%3)</source>
        <translation>%1，预测 %2（%3）</translation>
    </message>
    <message>
        <source>No token is open</source>
        <translation>尚未打开词元</translation>
    </message>
</context>
<context>
    <name>lamella::BlockPage</name>
    <message>
        <source>Layers</source>
        <translation>各层</translation>
    </message>
    <message>
        <source>The block</source>
        <translation>模块</translation>
    </message>
    <message>
        <source>The selected step</source>
        <translation>所选步骤</translation>
    </message>
    <message>
        <source>No token is open</source>
        <translation>尚未打开词元</translation>
    </message>
    <message>
        <source>This step</source>
        <translation>当前步骤</translation>
    </message>
    <message>
        <source>The diagram</source>
        <translation>结构图</translation>
    </message>
    <message>
        <source>The whole page</source>
        <translation>整个页面</translation>
    </message>
    <message>
        <source>Explain the number before or after</source>
        <translation>解释上一个或下一个数</translation>
    </message>
    <message>
        <source>Back to the number that led here</source>
        <translation>回到引向此处的那个数</translation>
    </message>
    <message>
        <source>The step’s next card</source>
        <translation>本步骤的下一张卡片</translation>
    </message>
    <message>
        <source>Show or hide the operations’ times</source>
        <translation>显示或隐藏各算子的耗时</translation>
    </message>
    <message>
        <source>The next view of attention</source>
        <translation>注意力的下一个视图</translation>
    </message>
</context>
<context>
    <name>lamella::CardBody</name>
    <message>
        <source>Layers</source>
        <translation>层数</translation>
    </message>
    <message>
        <source>Hidden width</source>
        <translation>隐藏层宽度</translation>
    </message>
    <message>
        <source>FFN width</source>
        <translation>FFN 宽度</translation>
    </message>
    <message>
        <source>Vocabulary</source>
        <translation>词表</translation>
    </message>
    <message>
        <source>Query heads</source>
        <translation>查询头</translation>
    </message>
    <message>
        <source>KV heads</source>
        <translation>KV 头</translation>
    </message>
    <message>
        <source>Head size</source>
        <translation>头维度</translation>
    </message>
    <message>
        <source>f16 cache a token</source>
        <translation>每词元 f16 缓存</translation>
    </message>
    <message>
        <source>Trained context</source>
        <translation>训练上下文</translation>
    </message>
    <message>
        <source>Sliding window</source>
        <translation>滑动窗口</translation>
    </message>
    <message>
        <source>None</source>
        <translation>无</translation>
    </message>
    <message>
        <source>RoPE base</source>
        <translation>RoPE 基数</translation>
    </message>
    <message>
        <source>Embeddings</source>
        <translation>嵌入</translation>
    </message>
    <message>
        <source>Tied</source>
        <translation>共享</translation>
    </message>
    <message>
        <source>Separate</source>
        <translation>独立</translation>
    </message>
    <message>
        <source>Parameters</source>
        <translation>参数</translation>
    </message>
    <message>
        <source>Formats</source>
        <translation>格式</translation>
    </message>
    <message>
        <source>Filter</source>
        <translation>筛选</translation>
    </message>
    <message>
        <source>Filter the tensors</source>
        <translation>筛选张量</translation>
    </message>
    <message>
        <source>Tensors</source>
        <translation>张量</translation>
    </message>
    <message>
        <source>%1 bits a parameter</source>
        <translation>每参数 %1 比特</translation>
    </message>
    <message>
        <source>%1, in %2</source>
        <translation>%1，占 %2</translation>
    </message>
</context>
<context>
    <name>lamella::CardView</name>
    <message>
        <source>%1 architecture</source>
        <translation>%1 架构</translation>
    </message>
    <message>
        <source>Discard</source>
        <translation>丢弃</translation>
    </message>
    <message>
        <source>Folder</source>
        <translation>文件夹</translation>
    </message>
    <message>
        <source>Forget this download, and delete what has arrived</source>
        <translation>放弃此下载，并删除已下载的部分</translation>
    </message>
    <message>
        <source>Show its folder in the file manager</source>
        <translation>在文件管理器中显示它的文件夹</translation>
    </message>
    <message>
        <source>Its card appears once it has been downloaded.</source>
        <translation>下载完成后会显示模型卡片。</translation>
    </message>
    <message>
        <source>Reading…</source>
        <translation>正在读取…</translation>
    </message>
</context>
<context>
    <name>lamella::ChatHeading</name>
    <message>
        <source>Saved chats</source>
        <translation>已保存的对话</translation>
    </message>
    <message>
        <source>Saved chats (Ctrl+H)</source>
        <translation>已保存的对话（Ctrl+H）</translation>
    </message>
    <message>
        <source>Text</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>Tokens</source>
        <translation>词元</translation>
    </message>
    <message>
        <source>Ids</source>
        <translation>ID</translation>
    </message>
    <message>
        <source>New chat</source>
        <translation>新对话</translation>
    </message>
    <message>
        <source>More for this chat</source>
        <translation>此对话的更多操作</translation>
    </message>
    <message>
        <source>System prompt…</source>
        <translation>系统提示词…</translation>
    </message>
    <message>
        <source>Paste a reply…</source>
        <translation>粘贴回复…</translation>
    </message>
    <message>
        <source>Import messages…</source>
        <translation>导入消息…</translation>
    </message>
    <message>
        <source>Export as Markdown…</source>
        <translation>导出为 Markdown…</translation>
    </message>
    <message>
        <source>Export as JSON messages…</source>
        <translation>导出为 JSON 消息…</translation>
    </message>
    <message>
        <source>Rename…</source>
        <translation>重命名…</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>Chat</source>
        <translation>对话</translation>
    </message>
</context>
<context>
    <name>lamella::ChatList</name>
    <message>
        <source>Not saved yet</source>
        <translation>尚未保存</translation>
    </message>
    <message>
        <source>Cannot be read. Click to see why.</source>
        <translation>无法读取。点击查看原因。</translation>
    </message>
    <message>
        <source>Search the chats</source>
        <translation>搜索对话</translation>
    </message>
    <message>
        <source>Search the chats…</source>
        <translation>搜索对话…</translation>
    </message>
    <message>
        <source>Saved chats</source>
        <translation>已保存的对话</translation>
    </message>
    <message>
        <source>Chats are saved here as you write.</source>
        <translation>对话会随写随存在这里。</translation>
    </message>
    <message>
        <source>No chat has these words.</source>
        <translation>没有包含这些词的对话。</translation>
    </message>
</context>
<context>
    <name>lamella::ChatPane</name>
    <message>
        <source>Nothing: its numbers overflowed</source>
        <translation>没有结果：数值已溢出</translation>
    </message>
    <message>
        <source>Nothing has come after it yet</source>
        <translation>它后面还没有内容</translation>
    </message>
    <message>
        <source>The highlighted one was given. Click one to branch.</source>
        <translation>高亮的是给定的词元。点击任一项可分支。</translation>
    </message>
    <message>
        <source>An edited model wrote the highlighted one.</source>
        <translation>高亮的词元由干预后的模型写出。</translation>
    </message>
    <message>
        <source>With the edits. Earlier, it wrote the highlighted one.</source>
        <translation>已应用干预。此前它写的是高亮的词元。</translation>
    </message>
    <message>
        <source>It wrote the likeliest. Click one to branch.</source>
        <translation>它写了最可能的词元。点击任一项可分支。</translation>
    </message>
    <message>
        <source>Sampling chose a less likely one. Click to branch.</source>
        <translation>采样选了概率较低的词元。点击可分支。</translation>
    </message>
</context>
<context>
    <name>lamella::ChatStatus</name>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>The model is reading the chat</source>
        <translation>模型正在读取对话</translation>
    </message>
    <message>
        <source>%1 of %2 tokens</source>
        <translation>%1 / %2 词元</translation>
    </message>
    <message>
        <source>This chat can only be read</source>
        <translation>此对话为只读</translation>
    </message>
    <message>
        <source>Its model, %1, is no longer at %2. Open it from where it is now to go on.</source>
        <translation>它的模型 %1 已不在 %2。请从现在的位置打开它再继续。</translation>
    </message>
    <message>
        <source>The files of its model, %1, have changed since.</source>
        <translation>它的模型 %1 的文件此后已有改动。</translation>
    </message>
    <message>
        <source>Its model, %1, is not open.</source>
        <translation>它的模型 %1 尚未打开。</translation>
    </message>
    <message>
        <source>Open its model</source>
        <translation>打开它的模型</translation>
    </message>
    <message>
        <source>Copy to the open model</source>
        <translation>复制到当前模型</translation>
    </message>
    <message>
        <source>A chat could not be saved</source>
        <translation>有一个对话无法保存</translation>
    </message>
    <message>
        <source>%1 Make room in %2, or check its permissions. Lamella keeps the chat and goes on trying.</source>
        <translation>%1 请在 %2 腾出空间，或检查其权限。Lamella 会保留对话并继续尝试。</translation>
    </message>
    <message>
        <source>Export…</source>
        <translation>导出…</translation>
    </message>
    <message>
        <source>Close without it</source>
        <translation>不保存并关闭</translation>
    </message>
</context>
<context>
    <name>lamella::CompareControls</name>
    <message>
        <source>%1 cache</source>
        <translation>%1 缓存</translation>
    </message>
    <message>
        <source>Compare</source>
        <translation>对比</translation>
    </message>
    <message>
        <source>B’s cache format</source>
        <translation>B 的缓存格式</translation>
    </message>
    <message>
        <source>The same cache</source>
        <translation>相同的缓存</translation>
    </message>
    <message>
        <source>What both read</source>
        <translation>两者读入的内容</translation>
    </message>
    <message>
        <source>This chat</source>
        <translation>当前对话</translation>
    </message>
    <message>
        <source>A’s answer to…</source>
        <translation>A 的回答…</translation>
    </message>
    <message>
        <source>Plain text</source>
        <translation>纯文本</translation>
    </message>
    <message>
        <source>The question or the text</source>
        <translation>问题或文本</translation>
    </message>
    <message>
        <source>Both read</source>
        <translation>两者读入</translation>
    </message>
    <message>
        <source>Open a model first</source>
        <translation>请先打开模型</translation>
    </message>
    <message>
        <source>The chat is empty</source>
        <translation>对话为空</translation>
    </message>
    <message>
        <source>Type or paste some text</source>
        <translation>请输入或粘贴文本</translation>
    </message>
    <message>
        <source>Both read the chat’s %1 tokens</source>
        <translation>两者都读入对话的 %1 个词元</translation>
    </message>
    <message>
        <source>A answers, then both read it</source>
        <translation>A 先回答，然后两者都读入</translation>
    </message>
    <message>
        <source>Both read it with no template</source>
        <translation>两者都不套模板直接读入</translation>
    </message>
    <message>
        <source>%1, A with its edits</source>
        <translation>%1，A 带有干预</translation>
    </message>
    <message>
        <source>Without the chat’s edits</source>
        <translation>不含对话中的干预</translation>
    </message>
</context>
<context>
    <name>lamella::CompareTool</name>
    <message>
        <source>Two models read the same tokens</source>
        <translation>两个模型读入相同的词元</translation>
    </message>
    <message>
        <source>Set a base model against its Instruct version, BF16 against Q4, or an f16 cache against q8_0. Each token is tinted by how far their predictions lie apart, and a click follows it through the layers of both.</source>
        <translation>可以对比基座模型与它的 Instruct 版本、BF16 与 Q4，或 f16 缓存与 q8_0。每个词元按两者预测的差距着色，点击即可跟踪它在两个模型各层中的变化。</translation>
    </message>
    <message>
        <source>Each token</source>
        <translation>每个词元</translation>
    </message>
    <message>
        <source>The drift</source>
        <translation>逐层偏离</translation>
    </message>
    <message>
        <source>The configurations</source>
        <translation>配置</translation>
    </message>
    <message>
        <source>Comparing</source>
        <translation>正在对比</translation>
    </message>
    <message>
        <source>Following the token</source>
        <translation>正在跟踪词元</translation>
    </message>
    <message>
        <source>No comparison yet</source>
        <translation>还没有对比结果</translation>
    </message>
    <message>
        <source>The comparison in figures</source>
        <translation>对比的各项指标</translation>
    </message>
    <message>
        <source>The compared tokens</source>
        <translation>参与对比的词元</translation>
    </message>
    <message>
        <source>What each model predicts</source>
        <translation>两个模型各自的预测</translation>
    </message>
    <message>
        <source>The difference by layer</source>
        <translation>逐层的差异</translation>
    </message>
    <message>
        <source>The two models’ settings</source>
        <translation>两个模型的配置</translation>
    </message>
</context>
<context>
    <name>lamella::Conversation</name>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Title</source>
        <translation>标题</translation>
    </message>
    <message>
        <source>Rename the chat</source>
        <translation>重命名对话</translation>
    </message>
    <message>
        <source>Rename</source>
        <translation>重命名</translation>
    </message>
    <message>
        <source>Question</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>Leave it empty for the last question</source>
        <translation>留空则使用上一个问题</translation>
    </message>
    <message>
        <source>Reply</source>
        <translation>回复</translation>
    </message>
    <message>
        <source>Paste a reply</source>
        <translation>粘贴回复</translation>
    </message>
    <message>
        <source>The model reads it as if it had written it.</source>
        <translation>模型会把它当作自己写的来读。</translation>
    </message>
    <message>
        <source>Inspect</source>
        <translation>查看</translation>
    </message>
    <message>
        <source>Import messages</source>
        <translation>导入消息</translation>
    </message>
    <message>
        <source>JSON (*.json);;All files (*)</source>
        <translation>JSON (*.json);;所有文件 (*)</translation>
    </message>
    <message>
        <source>Export the chat</source>
        <translation>导出对话</translation>
    </message>
    <message>
        <source>The chat could not be exported</source>
        <translation>无法导出对话</translation>
    </message>
    <message>
        <source>The edit was not made</source>
        <translation>干预未生效</translation>
    </message>
    <message>
        <source>The model could not read the chat</source>
        <translation>模型无法读取对话</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>The chat was saved as a copy</source>
        <translation>对话已另存为副本</translation>
    </message>
    <message>
        <source>Its file had changed, perhaps in another window. Both versions are in the list.</source>
        <translation>它的文件已被改动，可能是在另一个窗口中。两个版本都在列表里。</translation>
    </message>
    <message>
        <source>The chat could not be opened</source>
        <translation>无法打开对话</translation>
    </message>
    <message>
        <source>The chat could not be renamed</source>
        <translation>无法重命名对话</translation>
    </message>
    <message>
        <source>The chat could not be deleted</source>
        <translation>无法删除对话</translation>
    </message>
    <message>
        <source>The chat could not be restored</source>
        <translation>无法恢复对话</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>撤销</translation>
    </message>
    <message>
        <source>The file could not be imported</source>
        <translation>无法导入文件</translation>
    </message>
    <message>
        <source>The chat could not be copied</source>
        <translation>无法复制对话</translation>
    </message>
    <message>
        <source>Your chat is kept</source>
        <translation>你的对话已保留</translation>
    </message>
    <message>
        <source>It is in the list of chats, with %1.</source>
        <translation>它在对话列表中，模型为 %1。</translation>
    </message>
    <message>
        <source>Go back</source>
        <translation>返回</translation>
    </message>
    <message>
        <source>Copy it here</source>
        <translation>复制到这里</translation>
    </message>
    <message>
        <source>The context is full</source>
        <translation>上下文已满</translation>
    </message>
    <message>
        <source>The chat needs %1 tokens, and the context holds %2.</source>
        <translation>对话需要 %1 个词元，而上下文只能容纳 %2 个。</translation>
    </message>
    <message>
        <source>All %1 tokens are in use.</source>
        <translation>%1 个词元已全部用完。</translation>
    </message>
    <message>
        <source> Shorten the message, or start a new chat.</source>
        <translation>请缩短消息，或开始新对话。</translation>
    </message>
    <message>
        <source> Enlarge the context to go on, or start a new chat.</source>
        <translation>请扩大上下文以继续，或开始新对话。</translation>
    </message>
    <message>
        <source> Replies may get worse past the %1 tokens that the model was trained on.</source>
        <translation>超过模型训练时的 %1 个词元后，回复质量可能下降。</translation>
    </message>
    <message>
        <source>Enlarge to %1</source>
        <translation>扩大到 %1</translation>
    </message>
    <message>
        <source>New chat</source>
        <translation>新对话</translation>
    </message>
    <message>
        <source>The model could not reply</source>
        <translation>模型无法回复</translation>
    </message>
    <message>
        <source>The reply could not be added</source>
        <translation>无法添加回复</translation>
    </message>
    <message>
        <source>Paused after %1 tokens</source>
        <translation>已在 %1 个词元后暂停</translation>
    </message>
    <message>
        <source>Continue</source>
        <translation>继续</translation>
    </message>
    <message>
        <source>A chat was deleted</source>
        <translation>已删除一个对话</translation>
    </message>
    <message>
        <source>%1 chats were deleted</source>
        <translation>已删除 %1 个对话</translation>
    </message>
    <message>
        <source>Undo brings them back one at a time, the latest first.</source>
        <translation>每次撤销恢复一个，从最近删除的开始。</translation>
    </message>
</context>
<context>
    <name>lamella::DecimalSlider</name>
    <message>
        <source>Type a number from %1 to %2.</source>
        <translation>请输入 %1 到 %2 之间的数。</translation>
    </message>
</context>
<context>
    <name>lamella::Downloads</name>
    <message>
        <source>%1 s left</source>
        <translation>剩余 %1 秒</translation>
    </message>
    <message>
        <source>%1 min left</source>
        <translation>剩余 %1 分钟</translation>
    </message>
    <message>
        <source>%1 h left</source>
        <translation>剩余 %1 小时</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
    <message>
        <source>Cancelled</source>
        <translation>已取消</translation>
    </message>
    <message>
        <source>Failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>%1 at %2</source>
        <translation>%1，进度 %2</translation>
    </message>
    <message>
        <source>Connecting…</source>
        <translation>正在连接…</translation>
    </message>
    <message>
        <source>Verifying the checksum…</source>
        <translation>正在校验…</translation>
    </message>
    <message>
        <source>%1 · %2/s · %3</source>
        <translation>%1 · %2/秒 · %3</translation>
    </message>
</context>
<context>
    <name>lamella::DpoCalculator</name>
    <message>
        <source>How likely is each whole answer, before training and after it? No model is involved.</source>
        <translation>每个完整回答在训练前后的概率各是多少？这里不涉及模型。</translation>
    </message>
    <message>
        <source>Preferred answer</source>
        <translation>偏好回答</translation>
    </message>
    <message>
        <source>Rejected answer</source>
        <translation>被拒回答</translation>
    </message>
    <message>
        <source>Reference, before</source>
        <translation>参考模型，训练前</translation>
    </message>
    <message>
        <source>Policy, after</source>
        <translation>策略模型，训练后</translation>
    </message>
    <message>
        <source>Back to the example</source>
        <translation>恢复示例</translation>
    </message>
</context>
<context>
    <name>lamella::DropZone</name>
    <message>
        <source>Drop to import the chat in %1</source>
        <translation>松开以导入 %1 中的对话</translation>
    </message>
    <message>
        <source>Drop to open %1</source>
        <translation>松开以打开 %1</translation>
    </message>
</context>
<context>
    <name>lamella::EditBar</name>
    <message>
        <source>This chat runs on a changed model.</source>
        <translation>此对话运行在改动过的模型上。</translation>
    </message>
    <message>
        <source>Active edits</source>
        <translation>当前的干预</translation>
    </message>
    <message>
        <source>Before and after</source>
        <translation>前后对比</translation>
    </message>
    <message>
        <source>See what the edits change</source>
        <translation>查看干预改变了什么</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>撤销</translation>
    </message>
    <message>
        <source>Take back the last change to the edits (Ctrl+Z)</source>
        <translation>撤销对干预的上一次更改（Ctrl+Z）</translation>
    </message>
    <message>
        <source>Redo</source>
        <translation>重做</translation>
    </message>
    <message>
        <source>Make it again (Ctrl+Shift+Z)</source>
        <translation>重新应用（Ctrl+Shift+Z）</translation>
    </message>
    <message>
        <source>Remove all</source>
        <translation>全部移除</translation>
    </message>
    <message>
        <source>Go back to the model as it was</source>
        <translation>恢复模型原样</translation>
    </message>
    <message>
        <source>1 edit</source>
        <translation>1 项干预</translation>
    </message>
    <message>
        <source>%1 edits</source>
        <translation>%1 项干预</translation>
    </message>
    <message>
        <source>and %1 more</source>
        <translation>另有 %1 项</translation>
    </message>
    <message>
        <source>Remove this edit</source>
        <translation>移除此干预</translation>
    </message>
    <message>
        <source>Remove: %1</source>
        <translation>移除：%1</translation>
    </message>
    <message>
        <source>The model is as it was</source>
        <translation>模型已恢复原样</translation>
    </message>
    <message>
        <source>Bring the edits back</source>
        <translation>找回这些干预</translation>
    </message>
</context>
<context>
    <name>lamella::EditsTool</name>
    <message>
        <source>Switch off or scale</source>
        <translation>停用或缩放</translation>
    </message>
    <message>
        <source>Steer</source>
        <translation>引导</translation>
    </message>
    <message>
        <source>Hide</source>
        <translation>屏蔽</translation>
    </message>
    <message>
        <source>The next token</source>
        <translation>下一个词元</translation>
    </message>
    <message>
        <source>The two replies</source>
        <translation>两条回复</translation>
    </message>
    <message>
        <source>Each part off</source>
        <translation>逐个停用部件</translation>
    </message>
    <message>
        <source>The edits, for --edits</source>
        <translation>干预列表，供 --edits 使用</translation>
    </message>
</context>
<context>
    <name>lamella::Engine</name>
    <message>
        <source>This computer ran out of memory. Close other programs, or choose a smaller model.</source>
        <translation>本机内存不足。请关闭其他程序，或选择更小的模型。</translation>
    </message>
</context>
<context>
    <name>lamella::EntryList</name>
    <message>
        <source>Models</source>
        <translation>模型</translation>
    </message>
</context>
<context>
    <name>lamella::ExportButton</name>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>Picture as %1</source>
        <translation>%1 图片</translation>
    </message>
    <message>
        <source>%1 as CSV</source>
        <translation>%1（CSV）</translation>
    </message>
</context>
<context>
    <name>lamella::ExportMenu</name>
    <message>
        <source>Picture as %1</source>
        <translation>%1 图片</translation>
    </message>
    <message>
        <source>Tensor as %1</source>
        <translation>张量另存为 %1</translation>
    </message>
    <message>
        <source>Whole trace as safetensors</source>
        <translation>完整轨迹另存为 safetensors</translation>
    </message>
</context>
<context>
    <name>lamella::FirstSteps</name>
    <message>
        <source>This is a tiny sample model</source>
        <translation>这是一个很小的示例模型</translation>
    </message>
    <message>
        <source>Click any word of its reply, or</source>
        <translation>点击回复中的任意词，或者</translation>
    </message>
    <message>
        <source>Take the tour</source>
        <translation>开始导览</translation>
    </message>
    <message>
        <source>More…</source>
        <translation>更多…</translation>
    </message>
    <message>
        <source>Hide this strip</source>
        <translation>隐藏此栏</translation>
    </message>
</context>
<context>
    <name>lamella::FlowTool</name>
    <message>
        <source>Strongest links</source>
        <translation>最强的连接</translation>
    </message>
    <message>
        <source>share of the prediction</source>
        <translation>在预测中的占比</translation>
    </message>
    <message>
        <source>No link between two tokens is on show.</source>
        <translation>当前没有显示词元之间的连接。</translation>
    </message>
    <message>
        <source>Layer %1 at %2</source>
        <translation>第 %1 层，%2</translation>
    </message>
    <message>
        <source>token %1</source>
        <translation>词元 %1</translation>
    </message>
    <message>
        <source>No route has been followed through here.</source>
        <translation>还没有追踪经过这里的路径。</translation>
    </message>
    <message>
        <source>The FFN’s share of the layer’s output</source>
        <translation>FFN 在本层输出中的占比</translation>
    </message>
    <message>
        <source>The FFN</source>
        <translation>FFN</translation>
    </message>
    <message>
        <source>Then, of the layer’s output</source>
        <translation>然后，在本层的输出中</translation>
    </message>
    <message>
        <source>The stream after attention is made of</source>
        <translation>注意力之后的残差流来自</translation>
    </message>
    <message>
        <source>What it held before</source>
        <translation>它原有的内容</translation>
    </message>
    <message>
        <source>From position %1, most of all by head %2</source>
        <translation>来自位置 %1，主要经由头 %2</translation>
    </message>
    <message>
        <source>All other tokens</source>
        <translation>其他所有词元</translation>
    </message>
    <message>
        <source>Flow graph</source>
        <translation>信息流图</translation>
    </message>
    <message>
        <source>Trace</source>
        <translation>追踪</translation>
    </message>
    <message>
        <source>Thin the routes</source>
        <translation>精简路径</translation>
    </message>
    <message>
        <source>Hide links under</source>
        <translation>连接的显示阈值</translation>
    </message>
    <message>
        <source>The routes on show</source>
        <translation>当前显示的路径</translation>
    </message>
    <message>
        <source>%1 links among %2 tokens</source>
        <translation>%2 个词元之间的 %1 条连接</translation>
    </message>
    <message>
        <source>Replays each token on a route</source>
        <translation>重放路径上的每个词元</translation>
    </message>
    <message>
        <source>Tracing back from the last layer</source>
        <translation>正在从最后一层往回追踪</translation>
    </message>
    <message>
        <source>Layer %1 moves %2 (%3) into %4 (%5), most of all by head %6
It makes %7 of the stream there, and carries %8 of the prediction</source>
        <translation>第 %1 层把 %2（%3）搬到 %4（%5），主要经由头 %6
它占该处残差流的 %7，承载了预测的 %8</translation>
    </message>
    <message>
        <source>The routes to the prediction</source>
        <translation>通向预测的路径</translation>
    </message>
    <message>
        <source>a bolder link carries more</source>
        <translation>连接越粗，承载越多</translation>
    </message>
    <message>
        <source>Each token’s stream runs from left to right. Gold links are attention, which moves information between tokens. Violet dots are FFNs, which work on it in place.</source>
        <translation>每个词元的残差流从左向右延伸。金色连接是注意力，在词元之间搬运信息。紫色圆点是 FFN，就地处理信息。</translation>
    </message>
    <message>
        <source>No link is this strong. Move the slider to the left.</source>
        <translation>没有这么强的连接。请把滑块向左移。</translation>
    </message>
    <message>
        <source>Replaying the token…</source>
        <translation>正在重放词元…</translation>
    </message>
    <message>
        <source>Press Trace to grow the graph back from this token.</source>
        <translation>按“追踪”，从此词元往回展开信息流图。</translation>
    </message>
    <message>
        <source>layer</source>
        <translation>层</translation>
    </message>
    <message>
        <source>%1 (%2) in layer %3</source>
        <translation>第 %3 层的 %1（%2）</translation>
    </message>
    <message>
        <source>
A route leads here, but has not been followed further</source>
        <translation>
有路径通到这里，但尚未继续追踪</translation>
    </message>
</context>
<context>
    <name>lamella::GuideFrame</name>
    <message>
        <source>The view could not be opened</source>
        <translation>无法打开视图</translation>
    </message>
</context>
<context>
    <name>lamella::GuidePage</name>
    <message>
        <source>INSIDE A BLOCK</source>
        <translation>模块内部</translation>
    </message>
    <message>
        <source>SIZE, MEMORY AND SPEED</source>
        <translation>规模、内存与速度</translation>
    </message>
    <message>
        <source>HOW MODELS BEHAVE</source>
        <translation>模型的行为</translation>
    </message>
</context>
<context>
    <name>lamella::HeadFinderTool</name>
    <message>
        <source>Head finder</source>
        <translation>头的类型</translation>
    </message>
    <message>
        <source>Find</source>
        <translation>查找</translation>
    </message>
    <message>
        <source>Every head’s scores</source>
        <translation>每个头的分数</translation>
    </message>
    <message>
        <source>Scored on the model itself, without the chat’s edits</source>
        <translation>在原模型上评分，不含对话中的干预</translation>
    </message>
    <message>
        <source>Tests what the induction heads do</source>
        <translation>测试归纳头的作用</translation>
    </message>
    <message>
        <source>Scores every head, then tests the induction heads</source>
        <translation>为每个头评分，然后测试归纳头</translation>
    </message>
    <message>
        <source>Reading random tokens</source>
        <translation>正在读取随机词元</translation>
    </message>
    <message>
        <source>Layer %1, head %2</source>
        <translation>第 %1 层，头 %2</translation>
    </message>
    <message>
        <source>Three habits of heads</source>
        <translation>头的三种习惯</translation>
    </message>
    <message>
        <source>above %1 earns a badge</source>
        <translation>高于 %1 即获得标记</translation>
    </message>
    <message>
        <source>The model reads a start token, then 50 random tokens said twice. A score is a head’s mean attention on one place; for induction, 49 tokens back during the repeat.</source>
        <translation>模型先读入一个起始词元，再把 50 个随机词元读两遍。分数是头对某一位置的平均注意力；对归纳头而言，是第二遍中往前 49 个词元的位置。</translation>
    </message>
    <message>
        <source>Scoring…</source>
        <translation>正在评分…</translation>
    </message>
    <message>
        <source>Press Find</source>
        <translation>请按“查找”</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
    <message>
        <source>Do they really copy?</source>
        <translation>它们真的在复制吗？</translation>
    </message>
    <message>
        <source>repeat predicted</source>
        <translation>第二遍预测正确率</translation>
    </message>
    <message>
        <source>Random tokens can be predicted only by copying them from their first saying.</source>
        <translation>要预测随机词元，只能从第一遍中复制。</translation>
    </message>
    <message>
        <source>No head of this model earns the induction badge, so none is switched off.</source>
        <translation>此模型没有获得归纳标记的头，因此不停用任何头。</translation>
    </message>
    <message>
        <source>Every head on</source>
        <translation>启用所有头</translation>
    </message>
    <message>
        <source>The induction head off</source>
        <translation>停用归纳头</translation>
    </message>
    <message>
        <source>The %1 induction heads off</source>
        <translation>停用 %1 个归纳头</translation>
    </message>
    <message>
        <source>One other head off</source>
        <translation>停用另外一个头</translation>
    </message>
    <message>
        <source>%1 other heads off</source>
        <translation>停用另外 %1 个头</translation>
    </message>
    <message>
        <source>A random choice from the same layers, for comparison</source>
        <translation>从相同的层中随机选取，用作对照</translation>
    </message>
    <message>
        <source>loss %1</source>
        <translation>损失 %1</translation>
    </message>
    <message>
        <source>Highest scores</source>
        <translation>最高分</translation>
    </message>
</context>
<context>
    <name>lamella::HideForm</name>
    <message>
        <source>The last tokens to keep</source>
        <translation>保留最后多少个词元</translation>
    </message>
    <message>
        <source>The first tokens to keep</source>
        <translation>保留最前多少个词元</translation>
    </message>
    <message>
        <source>The first hidden position</source>
        <translation>第一个屏蔽的位置</translation>
    </message>
    <message>
        <source>The last hidden position</source>
        <translation>最后一个屏蔽的位置</translation>
    </message>
    <message>
        <source>Drop the sink, position 0</source>
        <translation>丢弃汇聚点（位置 0）</translation>
    </message>
    <message>
        <source>Keep the last</source>
        <translation>保留最后</translation>
    </message>
    <message>
        <source>and first</source>
        <translation>和最前</translation>
    </message>
    <message>
        <source>Hide from</source>
        <translation>屏蔽位置</translation>
    </message>
    <message>
        <source>up to</source>
        <translation>至</translation>
    </message>
    <message>
        <source>What each token sees</source>
        <translation>每个词元能看到什么</translation>
    </message>
    <message>
        <source>Start a chat to see what its tokens could do without.</source>
        <translation>开始对话，看看它的词元可以舍弃什么。</translation>
    </message>
    <message>
        <source>Lamella only masks these rows, so that they can come back. Many heads rest on the first token: a window that drops it usually ruins the reply.</source>
        <translation>Lamella 只是屏蔽这些行，以便之后恢复。许多头停在第一个词元上：窗口若丢掉了它，回复通常就会乱掉。</translation>
    </message>
    <message>
        <source>saved of %1 now</source>
        <translation>当前 %1 中可省下</translation>
    </message>
    <message>
        <source>saved at %1 tokens</source>
        <translation>%1 个词元时可省下</translation>
    </message>
    <message>
        <source>KV cache</source>
        <translation>KV 缓存</translation>
    </message>
    <message>
        <source>%1 of %2 rows could go</source>
        <translation>%2 行中可去掉 %1 行</translation>
    </message>
    <message>
        <source>a row for each token</source>
        <translation>每个词元一行</translation>
    </message>
</context>
<context>
    <name>lamella::Inspector</name>
    <message>
        <source>The token could not be opened</source>
        <translation>无法打开词元</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>重试</translation>
    </message>
</context>
<context>
    <name>lamella::JobStrip</name>
    <message>
        <source>%1, one model at a time</source>
        <translation>%1，每次只加载一个模型</translation>
    </message>
    <message>
        <source>%1 left</source>
        <translation>剩余%1</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Downloading %1</source>
        <translation>正在下载 %1</translation>
    </message>
    <message>
        <source>waiting for other work</source>
        <translation>正在等待其他任务</translation>
    </message>
</context>
<context>
    <name>lamella::LabPage</name>
    <message>
        <source>Compare</source>
        <translation>对比</translation>
    </message>
    <message>
        <source>Where do two models disagree, and where does that begin?</source>
        <translation>两个模型在哪里有分歧，分歧从何处开始？</translation>
    </message>
    <message>
        <source>Preference (DPO)</source>
        <translation>偏好（DPO）</translation>
    </message>
    <message>
        <source>Does DPO make the preferred answer likelier?</source>
        <translation>DPO 会让偏好回答更可能吗？</translation>
    </message>
    <message>
        <source>Best of N</source>
        <translation>N 选一</translation>
    </message>
    <message>
        <source>Which answer wins, and by which judge?</source>
        <translation>哪个回答胜出，由谁评判？</translation>
    </message>
    <message>
        <source>Long context</source>
        <translation>长上下文</translation>
    </message>
    <message>
        <source>How far back can the model really look?</source>
        <translation>模型究竟能往回看多远？</translation>
    </message>
</context>
<context>
    <name>lamella::LensTool</name>
    <message>
        <source>Logit lens</source>
        <translation>Logit 透镜</translation>
    </message>
    <message>
        <source>Read</source>
        <translation>读取</translation>
    </message>
    <message>
        <source>The tokens in view</source>
        <translation>视图中的词元</translation>
    </message>
    <message>
        <source>Every token in view has been read</source>
        <translation>视图中的词元都已读取</translation>
    </message>
    <message>
        <source>%1 more tokens through %2 layers</source>
        <translation>还有 %1 个词元要经过 %2 层</translation>
    </message>
    <message>
        <source>Reading the layers</source>
        <translation>正在读取各层</translation>
    </message>
    <message>
        <source>Reading the unembedding…</source>
        <translation>正在读取反嵌入矩阵…</translation>
    </message>
    <message>
        <source>If it stopped early</source>
        <translation>如果提前停下</translation>
    </message>
    <message>
        <source>a stronger colour is a surer guess</source>
        <translation>颜色越深，猜测越确定</translation>
    </message>
    <message>
        <source>scroll to zoom in on the words</source>
        <translation>滚动放大即可看到词</translation>
    </message>
    <message>
        <source>Each cell sends the stream after one layer straight to the unembedding, and shows the best guess at the next token. Gold marks the guess that the model ends with.</source>
        <translation>每个单元格把某一层之后的残差流直接送去反嵌入，显示对下一个词元的最佳猜测。金色表示模型最终的猜测。</translation>
    </message>
    <message>
        <source>read</source>
        <translation>读入</translation>
    </message>
    <message>
        <source>next</source>
        <translation>后续</translation>
    </message>
    <message>
        <source>Select this token</source>
        <translation>选择此词元</translation>
    </message>
    <message>
        <source>After layer %1</source>
        <translation>第 %1 层之后</translation>
    </message>
    <message>
        <source>click a guess to follow it</source>
        <translation>点击一个猜测来跟踪它</translation>
    </message>
    <message>
        <source>The logits are not finite here.</source>
        <translation>此处的 logits 不是有限数。</translation>
    </message>
</context>
<context>
    <name>lamella::LessonView</name>
    <message>
        <source>Question</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>Scratch chat</source>
        <translation>临时对话</translation>
    </message>
    <message>
        <source>Previous</source>
        <translation>上一题</translation>
    </message>
    <message>
        <source>‹ All questions</source>
        <translation>‹ 所有问题</translation>
    </message>
    <message>
        <source>The chat of the Guide’s own sample model. Each check starts a new one, and none is kept.</source>
        <translation>指南专用示例模型的对话。每次验证都会新开一个，且都不保存。</translation>
    </message>
    <message>
        <source>CHECK IT</source>
        <translation>动手验证</translation>
    </message>
    <message>
        <source>The view is live: click anything in it. It runs on the Guide’s own sample model, and leaves yours as it was.</source>
        <translation>这是实时视图：任何地方都可以点击。它运行在指南专用的示例模型上，不影响你的模型。</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
    <message>
        <source>Next question</source>
        <translation>下一题</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>完成</translation>
    </message>
    <message>
        <source>The model is working…</source>
        <translation>模型正在运行…</translation>
    </message>
    <message>
        <source>You have moved on. Click here to set this view up again.</source>
        <translation>你已离开初始视图。点击此处重新设置。</translation>
    </message>
</context>
<context>
    <name>lamella::Library</name>
    <message>
        <source>Comes with Lamella</source>
        <translation>Lamella 自带</translation>
    </message>
    <message>
        <source>Download</source>
        <translation>下载</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Resume</source>
        <translation>继续</translation>
    </message>
    <message>
        <source>Retry</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>In use</source>
        <translation>使用中</translation>
    </message>
    <message>
        <source>Fits the GPU</source>
        <translation>GPU 可容纳</translation>
    </message>
    <message>
        <source>Fits GPU + CPU</source>
        <translation>GPU + CPU 可容纳</translation>
    </message>
    <message>
        <source>Fits in RAM</source>
        <translation>内存可容纳</translation>
    </message>
    <message>
        <source>Does not fit</source>
        <translation>装不下</translation>
    </message>
    <message>
        <source>Barely fits</source>
        <translation>勉强装下</translation>
    </message>
    <message>
        <source>%1 with %2 tokens, the longest context that fits.</source>
        <translation>%2 个词元时需 %1，这是能容纳的最长上下文。</translation>
    </message>
    <message>
        <source>%1 with its full context of %2 tokens.</source>
        <translation>%2 个词元的完整上下文需 %1。</translation>
    </message>
    <message>
        <source>Fits with %1 of its %2 layers on the GPU: %3</source>
        <translation>%2 层中有 %1 层放在 GPU 上即可容纳：%3</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>Cannot run</source>
        <translation>无法运行</translation>
    </message>
    <message>
        <source>The search for models failed</source>
        <translation>搜索模型失败</translation>
    </message>
    <message>
        <source>Could not download %1</source>
        <translation>无法下载 %1</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>%1 is ready</source>
        <translation>%1 已就绪</translation>
    </message>
    <message>
        <source>Open it</source>
        <translation>打开它</translation>
    </message>
</context>
<context>
    <name>lamella::LibraryPage</name>
    <message>
        <source>Recommended</source>
        <translation>推荐</translation>
    </message>
    <message>
        <source>On this computer</source>
        <translation>本机</translation>
    </message>
    <message>
        <source>Search the models</source>
        <translation>搜索模型</translation>
    </message>
    <message>
        <source>Search, or paste a Hugging Face id or link</source>
        <translation>搜索，或粘贴 Hugging Face ID 或链接</translation>
    </message>
    <message>
        <source>Open a file…</source>
        <translation>打开文件…</translation>
    </message>
    <message>
        <source>Open a folder…</source>
        <translation>打开文件夹…</translation>
    </message>
    <message>
        <source>or drop one here</source>
        <translation>或拖放到这里</translation>
    </message>
    <message>
        <source>Searching…</source>
        <translation>正在搜索…</translation>
    </message>
    <message>
        <source>1 model</source>
        <translation>1 个模型</translation>
    </message>
    <message>
        <source>%1 models</source>
        <translation>%1 个模型</translation>
    </message>
    <message>
        <source>No model here matches.
To download one, type its Hugging Face id, as owner/name or owner/name:Q4_K_M.</source>
        <translation>本机没有匹配的模型。
要下载模型，请输入它的 Hugging Face ID，格式为 owner/name 或 owner/name:Q4_K_M。</translation>
    </message>
</context>
<context>
    <name>lamella::MainWindow</name>
    <message>
        <source>Block</source>
        <translation>模块</translation>
    </message>
    <message>
        <source>Why</source>
        <translation>探因</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>内存</translation>
    </message>
    <message>
        <source>Lab</source>
        <translation>实验室</translation>
    </message>
    <message>
        <source>Library</source>
        <translation>模型库</translation>
    </message>
    <message>
        <source>Guide</source>
        <translation>指南</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>&amp;New chat</source>
        <translation>新对话(&amp;N)</translation>
    </message>
    <message>
        <source>&amp;Saved chats</source>
        <translation>已保存的对话(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Open a model’s file…</source>
        <translation>打开模型文件(&amp;O)…</translation>
    </message>
    <message>
        <source>Open a model’s &amp;folder…</source>
        <translation>打开模型文件夹(&amp;F)…</translation>
    </message>
    <message>
        <source>Open &amp;by name: Hugging Face or Ollama…</source>
        <translation>按名称打开：Hugging Face 或 Ollama(&amp;B)…</translation>
    </message>
    <message>
        <source>&amp;Export this page…</source>
        <translation>导出此页(&amp;E)…</translation>
    </message>
    <message>
        <source>Close the &amp;window</source>
        <translation>关闭窗口(&amp;W)</translation>
    </message>
    <message>
        <source>&amp;Quit</source>
        <translation>退出(&amp;Q)</translation>
    </message>
    <message>
        <source>&amp;Undo</source>
        <translation>撤销(&amp;U)</translation>
    </message>
    <message>
        <source>&amp;Redo</source>
        <translation>重做(&amp;R)</translation>
    </message>
    <message>
        <source>Cu&amp;t</source>
        <translation>剪切(&amp;T)</translation>
    </message>
    <message>
        <source>&amp;Copy</source>
        <translation>复制(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Paste</source>
        <translation>粘贴(&amp;P)</translation>
    </message>
    <message>
        <source>Select &amp;all</source>
        <translation>全选(&amp;A)</translation>
    </message>
    <message>
        <source>&amp;Find a chat or a model</source>
        <translation>查找对话或模型(&amp;F)</translation>
    </message>
    <message>
        <source>Write a &amp;message</source>
        <translation>输入消息(&amp;M)</translation>
    </message>
    <message>
        <source>&amp;Edit the last question</source>
        <translation>编辑上一个问题(&amp;E)</translation>
    </message>
    <message>
        <source>&amp;Write the last reply again</source>
        <translation>重新生成上一条回复(&amp;W)</translation>
    </message>
    <message>
        <source>Previous &amp;branch</source>
        <translation>上一个分支(&amp;B)</translation>
    </message>
    <message>
        <source>&amp;Next branch</source>
        <translation>下一个分支(&amp;N)</translation>
    </message>
    <message>
        <source>Stop the reply, or leave the control</source>
        <translation>停止回复，或离开当前控件</translation>
    </message>
    <message>
        <source>Fold or unfold the &amp;chat</source>
        <translation>折叠或展开对话(&amp;C)</translation>
    </message>
    <message>
        <source>Wi&amp;den the chat</source>
        <translation>加宽对话栏(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;Narrow the chat</source>
        <translation>收窄对话栏(&amp;N)</translation>
    </message>
    <message>
        <source>&amp;Full screen</source>
        <translation>全屏(&amp;F)</translation>
    </message>
    <message>
        <source>Go to the next pane</source>
        <translation>转到下一个窗格</translation>
    </message>
    <message>
        <source>Go to the previous pane</source>
        <translation>转到上一个窗格</translation>
    </message>
    <message>
        <source>Open the menu bar</source>
        <translation>打开菜单栏</translation>
    </message>
    <message>
        <source>&amp;Library: find or download a model</source>
        <translation>模型库：查找或下载模型(&amp;L)</translation>
    </message>
    <message>
        <source>This model’s &amp;card</source>
        <translation>当前模型的模型卡片(&amp;C)</translation>
    </message>
    <message>
        <source>Take the &amp;tour</source>
        <translation>开始导览(&amp;T)</translation>
    </message>
    <message>
        <source>&amp;Keys</source>
        <translation>快捷键(&amp;K)</translation>
    </message>
    <message>
        <source>&amp;About Lamella</source>
        <translation>关于 Lamella(&amp;A)</translation>
    </message>
    <message>
        <source>Downloading: %1</source>
        <translation>正在下载：%1</translation>
    </message>
</context>
<context>
    <name>lamella::MessageBox</name>
    <message>
        <source>Message</source>
        <translation>消息</translation>
    </message>
    <message>
        <source>Message…</source>
        <translation>输入消息…</translation>
    </message>
    <message>
        <source>System prompt and sampling</source>
        <translation>系统提示词与采样</translation>
    </message>
    <message>
        <source>Editing. The original stays on its branch.</source>
        <translation>正在编辑。原消息保留在它的分支上。</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Loading the model…</source>
        <translation>正在加载模型…</translation>
    </message>
    <message>
        <source>Reading %1 of %2</source>
        <translation>正在读取 %1 / %2</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>Send</source>
        <translation>发送</translation>
    </message>
    <message>
        <source>Greedy</source>
        <translation>贪心</translation>
    </message>
    <message>
        <source>Temp. %1</source>
        <translation>温度 %1</translation>
    </message>
    <message>
        <source>Text to continue…</source>
        <translation>要续写的文本…</translation>
    </message>
    <message>
        <source>This chat&apos;s model is not open</source>
        <translation>此对话的模型尚未打开</translation>
    </message>
    <message>
        <source>No model is open</source>
        <translation>尚未打开模型</translation>
    </message>
    <message>
        <source>Reading the prompt…</source>
        <translation>正在读取提示词…</translation>
    </message>
    <message>
        <source>%1 of %2 tokens</source>
        <translation>%1 / %2 词元</translation>
    </message>
</context>
<context>
    <name>lamella::ModelOpener</name>
    <message>
        <source>Loading %1</source>
        <translation>正在加载 %1</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
    <message>
        <source>Downloading %1</source>
        <translation>正在下载 %1</translation>
    </message>
    <message>
        <source>Opening %1</source>
        <translation>正在打开 %1</translation>
    </message>
    <message>
        <source>No model is open</source>
        <translation>尚未打开模型</translation>
    </message>
    <message>
        <source>Could not open %1</source>
        <translation>无法打开 %1</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>Use the best device</source>
        <translation>使用最佳设备</translation>
    </message>
    <message>
        <source>Open the sample</source>
        <translation>打开示例模型</translation>
    </message>
    <message>
        <source>the sample</source>
        <translation>示例模型</translation>
    </message>
</context>
<context>
    <name>lamella::NeedleControls</name>
    <message>
        <source>Hide</source>
        <translation>藏入</translation>
    </message>
    <message>
        <source>With two facts, the answer needs both</source>
        <translation>两条事实时，两条都要用到才能回答</translation>
    </message>
    <message>
        <source>Lengths, in tokens</source>
        <translation>长度（词元）</translation>
    </message>
    <message>
        <source>Pick a list, or type one</source>
        <translation>选择一个列表，或自行输入</translation>
    </message>
    <message>
        <source>Depths in the text</source>
        <translation>在文本中的深度</translation>
    </message>
    <message>
        <source>0% is the start, and 100% is just before the question</source>
        <translation>0% 是开头，100% 是紧挨问题之前</translation>
    </message>
    <message>
        <source>Trials</source>
        <translation>试验次数</translation>
    </message>
    <message>
        <source>Questions for each cell, with other words</source>
        <translation>每个单元格的提问次数，每次用词不同</translation>
    </message>
    <message>
        <source>One fact</source>
        <translation>一条事实</translation>
    </message>
    <message>
        <source>Two facts</source>
        <translation>两条事实</translation>
    </message>
</context>
<context>
    <name>lamella::NeedleTool</name>
    <message>
        <source>Run</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>Found, by length and depth</source>
        <translation>按长度和深度统计的结果</translation>
    </message>
    <message>
        <source>The selected cell</source>
        <translation>所选单元格</translation>
    </message>
    <message>
        <source>Every answer</source>
        <translation>所有回答</translation>
    </message>
    <message>
        <source>The ranked heads</source>
        <translation>头的排名</translation>
    </message>
    <message>
        <source>All asked. Add a length, a depth or trials, and only those will run.</source>
        <translation>已全部提问。增加长度、深度或试验次数后，只会运行新增的部分。</translation>
    </message>
    <message>
        <source>Prompts: %1 · reads %2 of their %3 tokens, as they share starts</source>
        <translation>提示词：%1 条 · 开头相同，只需读取 %3 个词元中的 %2 个</translation>
    </message>
    <message>
        <source> · enlarges the context to %1</source>
        <translation> · 上下文将扩大到 %1</translation>
    </message>
    <message>
        <source>Asking</source>
        <translation>正在提问</translation>
    </message>
    <message>
        <source>Needle: %1</source>
        <translation>大海捞针：%1</translation>
    </message>
</context>
<context>
    <name>lamella::NoticeCard</name>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
</context>
<context>
    <name>lamella::PatchForm</name>
    <message>
        <source>Clean prompt</source>
        <translation>原始提示词</translation>
    </message>
    <message>
        <source>Corrupted prompt</source>
        <translation>受扰提示词</translation>
    </message>
    <message>
        <source>Right answer</source>
        <translation>正确答案</translation>
    </message>
    <message>
        <source>Wrong answer</source>
        <translation>错误答案</translation>
    </message>
    <message>
        <source>its likeliest</source>
        <translation>最可能的词</translation>
    </message>
    <message>
        <source>The next word, of which the first token counts. In &quot;quotes&quot;, it follows the prompt with no space.</source>
        <translation>下一个词，只计它的第一个词元。加上英文引号 &quot;&quot; 则紧接提示词，不加空格。</translation>
    </message>
</context>
<context>
    <name>lamella::PatchTool</name>
    <message>
        <source>Patch all</source>
        <translation>全部修补</translation>
    </message>
    <message>
        <source>One patch</source>
        <translation>单次修补</translation>
    </message>
    <message>
        <source>Recovery</source>
        <translation>恢复度</translation>
    </message>
    <message>
        <source>Every patch</source>
        <translation>所有修补</translation>
    </message>
    <message>
        <source>Example</source>
        <translation>示例</translation>
    </message>
    <message>
        <source>From the chat</source>
        <translation>取自对话</translation>
    </message>
    <message>
        <source>Copy the chat up to the selected token. Then change a word on the right.</source>
        <translation>复制对话直到所选词元，然后在右侧改动一个词。</translation>
    </message>
    <message>
        <source>%1 tokens each</source>
        <translation>各 %1 个词元</translation>
    </message>
    <message>
        <source> · click a cell to see its run</source>
        <translation> · 点击单元格查看那次运行</translation>
    </message>
    <message>
        <source> · %1 patches</source>
        <translation> · %1 次修补</translation>
    </message>
    <message>
        <source>Patching</source>
        <translation>激活修补</translation>
    </message>
</context>
<context>
    <name>lamella::PredictionCard</name>
    <message>
        <source>The next token, before and after</source>
        <translation>干预前后的下一个词元</translation>
    </message>
    <message>
        <source>Reading the chat without the edits: %1 of %2 tokens</source>
        <translation>正在不带干预地读取对话：%1 / %2 词元</translation>
    </message>
    <message>
        <source>The next token</source>
        <translation>下一个词元</translation>
    </message>
    <message>
        <source>Working it out…</source>
        <translation>正在计算…</translation>
    </message>
    <message>
        <source>Click a word in the chat to see what an edit does to it.</source>
        <translation>点击对话中的一个词，看看干预对它有什么影响。</translation>
    </message>
    <message>
        <source>after token %1 %2</source>
        <translation>词元 %1 %2 之后</translation>
    </message>
    <message>
        <source>Entropy %1 → %2 bits   ·   KL divergence %3 nats</source>
        <translation>熵 %1 → %2 比特   ·   KL 散度 %3 奈特</translation>
    </message>
    <message>
        <source>Entropy is how spread out a prediction is. The KL divergence is how far the edits moved it, over the whole vocabulary: 0 is not at all.</source>
        <translation>熵表示预测有多分散。KL 散度表示干预在整个词表上把预测移动了多远：0 表示完全没动。</translation>
    </message>
    <message>
        <source>The model is reading the chat again, with the new edits…</source>
        <translation>模型正带着新的干预重新读取对话…</translation>
    </message>
    <message>
        <source>Nothing is edited yet. Change a part of the model, and see here what that does.</source>
        <translation>还没有任何干预。改动模型的某个部件，在这里查看效果。</translation>
    </message>
    <message>
        <source>%1 still wins, with %3 where it had %2.</source>
        <translation>%1 仍然胜出，概率从 %2 变为 %3。</translation>
    </message>
    <message>
        <source>%1 now wins, with %2. %3 falls from %4 to %5.</source>
        <translation>现在 %1 以 %2 胜出。%3 从 %4 降到 %5。</translation>
    </message>
    <message>
        <source>Without edits</source>
        <translation>无干预</translation>
    </message>
    <message>
        <source>With edits</source>
        <translation>有干预</translation>
    </message>
</context>
<context>
    <name>lamella::PreferenceForm</name>
    <message>
        <source>From the chat</source>
        <translation>取自对话</translation>
    </message>
    <message>
        <source>Score</source>
        <translation>评分</translation>
    </message>
    <message>
        <source>Takes the chat’s last question, and its reply as the preferred answer</source>
        <translation>取对话的最后一个问题，并把它的回复作为偏好回答</translation>
    </message>
    <message>
        <source>Swap the two</source>
        <translation>交换两者</translation>
    </message>
    <message>
        <source>Policy</source>
        <translation>策略模型</translation>
    </message>
    <message>
        <source>Reference</source>
        <translation>参考模型</translation>
    </message>
    <message>
        <source>Prompt</source>
        <translation>提示词</translation>
    </message>
    <message>
        <source>Preferred answer</source>
        <translation>偏好回答</translation>
    </message>
    <message>
        <source>Rejected answer</source>
        <translation>被拒回答</translation>
    </message>
    <message>
        <source>Type a prompt</source>
        <translation>请输入提示词</translation>
    </message>
    <message>
        <source>Open a model first</source>
        <translation>请先打开模型</translation>
    </message>
    <message>
        <source>Not yet scored</source>
        <translation>尚未评分</translation>
    </message>
    <message>
        <source>With no edits</source>
        <translation>不含干预</translation>
    </message>
</context>
<context>
    <name>lamella::PreferenceTool</name>
    <message>
        <source>The sums and the loss</source>
        <translation>总和与损失</translation>
    </message>
    <message>
        <source>Each token</source>
        <translation>每个词元</translation>
    </message>
    <message>
        <source>Calculator</source>
        <translation>计算器</translation>
    </message>
    <message>
        <source>On your models</source>
        <translation>用你的模型</translation>
    </message>
    <message>
        <source>Preferred answer</source>
        <translation>偏好回答</translation>
    </message>
    <message>
        <source>Rejected answer</source>
        <translation>被拒回答</translation>
    </message>
    <message>
        <source>Which answer has the policy moved towards?</source>
        <translation>策略模型偏向了哪个回答？</translation>
    </message>
    <message>
        <source>The open model is the policy. Choose the model that it was tuned from as the reference, and both will score each token of the two answers.</source>
        <translation>当前模型是策略模型。选择它微调前的模型作为参考，两者会为两个回答的每个词元评分。</translation>
    </message>
    <message>
        <source>Scoring</source>
        <translation>正在评分</translation>
    </message>
    <message>
        <source>The loss and its terms</source>
        <translation>损失及其各项</translation>
    </message>
    <message>
        <source>The working</source>
        <translation>计算过程</translation>
    </message>
    <message>
        <source>No scores yet</source>
        <translation>还没有评分</translation>
    </message>
</context>
<context>
    <name>lamella::RepliesCard</name>
    <message>
        <source>Write both</source>
        <translation>两种都生成</translation>
    </message>
    <message>
        <source>Answer with the edits</source>
        <translation>带干预回答</translation>
    </message>
    <message>
        <source>Write this reply again in the chat, on a new branch</source>
        <translation>在对话的新分支上重新生成此回复</translation>
    </message>
    <message>
        <source>The reply</source>
        <translation>回复</translation>
    </message>
    <message>
        <source>Without edits</source>
        <translation>无干预</translation>
    </message>
    <message>
        <source>With edits</source>
        <translation>有干预</translation>
    </message>
    <message>
        <source>Writing</source>
        <translation>正在生成</translation>
    </message>
    <message>
        <source>Make an edit, and the reply is written both ways.</source>
        <translation>做一项干预，就会分别生成干预前后的回复。</translation>
    </message>
    <message>
        <source>The chat has no reply yet.</source>
        <translation>对话中还没有回复。</translation>
    </message>
    <message>
        <source>The edits leave it as it was</source>
        <translation>干预没有改变它</translation>
    </message>
    <message>
        <source>Shaded from where the two part</source>
        <translation>从两者分歧处开始加底色</translation>
    </message>
</context>
<context>
    <name>lamella::SaveMenu</name>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>Saved</source>
        <translation>已保存</translation>
    </message>
</context>
<context>
    <name>lamella::ScaleForm</name>
    <message>
        <source>Layer</source>
        <translation>层</translation>
    </message>
    <message>
        <source>Number</source>
        <translation>编号</translation>
    </message>
    <message>
        <source>Factor</source>
        <translation>系数</translation>
    </message>
    <message>
        <source>Switch off</source>
        <translation>停用</translation>
    </message>
    <message>
        <source>Every head, FFN and layer</source>
        <translation>所有头、FFN 和层</translation>
    </message>
    <message>
        <source>Part</source>
        <translation>部件</translation>
    </message>
    <message>
        <source>Head</source>
        <translation>头</translation>
    </message>
    <message>
        <source>Neuron</source>
        <translation>神经元</translation>
    </message>
    <message>
        <source>FFN</source>
        <translation>FFN</translation>
    </message>
    <message>
        <source>Whole layer</source>
        <translation>整层</translation>
    </message>
    <message>
        <source>Restore</source>
        <translation>恢复</translation>
    </message>
</context>
<context>
    <name>lamella::SecondModel</name>
    <message>
        <source>The same model</source>
        <translation>同一个模型</translation>
    </message>
    <message>
        <source>A file…</source>
        <translation>文件…</translation>
    </message>
    <message>
        <source>A folder…</source>
        <translation>文件夹…</translation>
    </message>
    <message>
        <source>By name: Hugging Face or Ollama…</source>
        <translation>按名称：Hugging Face 或 Ollama…</translation>
    </message>
</context>
<context>
    <name>lamella::SettingsEditor</name>
    <message>
        <source>Continue text, with no chat template</source>
        <translation>续写文本，不使用对话模板</translation>
    </message>
    <message>
        <source>System prompt</source>
        <translation>系统提示词</translation>
    </message>
    <message>
        <source>The model&apos;s own</source>
        <translation>模型自带</translation>
    </message>
    <message>
        <source>For base models. It can be changed while the chat is empty.</source>
        <translation>适用于基座模型。对话为空时可以更改。</translation>
    </message>
    <message>
        <source>Temperature</source>
        <translation>温度</translation>
    </message>
    <message>
        <source>Greedy</source>
        <translation>贪心</translation>
    </message>
    <message>
        <source>Top-k</source>
        <translation>Top-k</translation>
    </message>
    <message>
        <source>Off</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Top-p</source>
        <translation>Top-p</translation>
    </message>
    <message>
        <source>Min-p</source>
        <translation>Min-p</translation>
    </message>
    <message>
        <source>Repetition penalty</source>
        <translation>重复惩罚</translation>
    </message>
    <message>
        <source>Seed</source>
        <translation>随机种子</translation>
    </message>
    <message>
        <source>Random</source>
        <translation>随机</translation>
    </message>
    <message>
        <source>Use the model&apos;s own sampling</source>
        <translation>使用模型自带的采样设置</translation>
    </message>
</context>
<context>
    <name>lamella::ShareBars</name>
    <message>
        <source>Embedding</source>
        <translation>嵌入</translation>
    </message>
    <message>
        <source>Attention</source>
        <translation>注意力</translation>
    </message>
    <message>
        <source>FFN</source>
        <translation>FFN</translation>
    </message>
    <message>
        <source>Norms</source>
        <translation>归一化</translation>
    </message>
    <message>
        <source>Output</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>%1 × %2</source>
        <translation>%1 × %2</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Shape</source>
        <translation>形状</translation>
    </message>
    <message>
        <source>Format</source>
        <translation>格式</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>Tensors</source>
        <translation>张量</translation>
    </message>
</context>
<context>
    <name>lamella::SteerForm</name>
    <message>
        <source>Towards</source>
        <translation>朝向</translation>
    </message>
    <message>
        <source>Away from</source>
        <translation>远离</translation>
    </message>
    <message>
        <source>After layer</source>
        <translation>所在层</translation>
    </message>
    <message>
        <source>Strength</source>
        <translation>强度</translation>
    </message>
    <message>
        <source>Steer</source>
        <translation>引导</translation>
    </message>
    <message>
        <source>The direction</source>
        <translation>方向</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>The model reads both texts. The difference of their mean residuals is a direction, which is then added to every token of the chat.</source>
        <translation>模型读入两段文本。它们的平均残差之差是一个方向，随后被加到对话的每个词元上。</translation>
    </message>
    <message>
        <source>Texts that differ in one thing work best, at a middle layer. Too much strength turns the reply into noise, and a negative one steers the other way.</source>
        <translation>只有一处不同的两段文本，用在中间层，效果最好。强度过大会让回复变成乱码，负值则朝反方向引导。</translation>
    </message>
    <message>
        <source>What is added</source>
        <translation>加入了什么</translation>
    </message>
    <message>
        <source>%1 of the residual’s length</source>
        <translation>残差模长的 %1</translation>
    </message>
    <message>
        <source>Added</source>
        <translation>加入量</translation>
    </message>
    <message>
        <source>Tried on “%1”</source>
        <translation>在“%1”上试验</translation>
    </message>
    <message>
        <source>Without it</source>
        <translation>不引导</translation>
    </message>
    <message>
        <source>With it</source>
        <translation>引导后</translation>
    </message>
</context>
<context>
    <name>lamella::Switchboard</name>
    <message>
        <source>Try each</source>
        <translation>逐个尝试</translation>
    </message>
    <message>
        <source>%1 runs</source>
        <translation>运行 %1 次</translation>
    </message>
    <message>
        <source>Select a word of the chat first</source>
        <translation>请先选择对话中的一个词</translation>
    </message>
    <message>
        <source>Trying</source>
        <translation>正在尝试</translation>
    </message>
    <message>
        <source>less</source>
        <translation>更低</translation>
    </message>
    <message>
        <source>more likely without it</source>
        <translation>停用后概率更高</translation>
    </message>
    <message>
        <source>Click a cell to switch that part off, or on again.</source>
        <translation>点击单元格可停用该部件，或重新启用。</translation>
    </message>
    <message>
        <source>Layer</source>
        <translation>层</translation>
    </message>
    <message>
        <source>FFN</source>
        <translation>FFN</translation>
    </message>
    <message>
        <source>Heads</source>
        <translation>头</translation>
    </message>
    <message>
        <source>Click for: %1</source>
        <translation>点击：%1</translation>
    </message>
    <message>
        <source>%1. Click to restore it.</source>
        <translation>%1。点击可恢复。</translation>
    </message>
    <message>
        <source>
With only this off, %1 goes from %2 to %3.</source>
        <translation>
只停用它时，%1 从 %2 变为 %3。</translation>
    </message>
</context>
<context>
    <name>lamella::TintRow</name>
    <message>
        <source>Hide sink</source>
        <translation>隐藏汇聚点</translation>
    </message>
    <message>
        <source>Many heads rest their attention on the first token. Leave it out, and give the strongest of the others the full tint.</source>
        <translation>许多头把注意力停在第一个词元上。略去它，让其余词元中最强的一个获得最深的颜色。</translation>
    </message>
    <message>
        <source>Attention of the selected head</source>
        <translation>所选头的注意力</translation>
    </message>
    <message>
        <source>Probability of each token</source>
        <translation>每个词元的概率</translation>
    </message>
    <message>
        <source>Entropy of each prediction</source>
        <translation>每次预测的熵</translation>
    </message>
    <message>
        <source>No tint</source>
        <translation>不着色</translation>
    </message>
    <message>
        <source>Tint: attention of layer %1, head %2</source>
        <translation>着色：第 %1 层头 %2 的注意力</translation>
    </message>
    <message>
        <source>Tint: attention, once a token is chosen</source>
        <translation>着色：注意力（选择词元后）</translation>
    </message>
    <message>
        <source>Tint: probability, as predicted</source>
        <translation>着色：预测时的概率</translation>
    </message>
    <message>
        <source>Tint: entropy, as predicted</source>
        <translation>着色：预测时的熵</translation>
    </message>
    <message>
        <source>8 bits</source>
        <translation>8 比特</translation>
    </message>
    <message>
        <source>The kind of head</source>
        <translation>头的类型</translation>
    </message>
</context>
<context>
    <name>lamella::TokenHover</name>
    <message>
        <source>%1 · token %2 · id %3</source>
        <translation>%1 · 词元 %2 · ID %3</translation>
    </message>
    <message>
        <source>Entropy %1 bits. Click one to branch.</source>
        <translation>熵 %1 比特。点击任一项可分支。</translation>
    </message>
    <message>
        <source>Nothing predicts the first token.</source>
        <translation>第一个词元没有预测。</translation>
    </message>
    <message>
        <source>The model has not read this far yet.</source>
        <translation>模型还没有读到这里。</translation>
    </message>
    <message>
        <source>The selected head gives it %1 of its attention.</source>
        <translation>所选的头把 %1 的注意力给了它。</translation>
    </message>
</context>
<context>
    <name>lamella::TopBar</name>
    <message>
        <source>Fold or unfold the chat</source>
        <translation>折叠或展开对话</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>设置</translation>
    </message>
    <message>
        <source>Open a model</source>
        <translation>打开模型</translation>
    </message>
    <message>
        <source>Device</source>
        <translation>设备</translation>
    </message>
    <message>
        <source>Device: %1</source>
        <translation>设备：%1</translation>
    </message>
    <message>
        <source> · Exact</source>
        <translation> · 精确</translation>
    </message>
    <message>
        <source>Menus</source>
        <translation>菜单</translation>
    </message>
</context>
<context>
    <name>lamella::TranscriptView</name>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>Select all</source>
        <translation>全选</translation>
    </message>
    <message>
        <source>Copied</source>
        <translation>已复制</translation>
    </message>
    <message>
        <source>Conversation</source>
        <translation>对话内容</translation>
    </message>
</context>
<context>
    <name>lamella::Walkthrough</name>
    <message>
        <source>Back</source>
        <translation>上一步</translation>
    </message>
    <message>
        <source>Skip the tour</source>
        <translation>跳过导览</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%1 / %2</translation>
    </message>
    <message>
        <source>Next</source>
        <translation>下一步</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>完成</translation>
    </message>
    <message>
        <source>Waiting for the model…</source>
        <translation>正在等待模型…</translation>
    </message>
    <message>
        <source>The tour follows one token. Send a message, or click a word in the chat.</source>
        <translation>导览会跟踪一个词元。请发送一条消息，或点击对话中的一个词。</translation>
    </message>
</context>
<context>
    <name>lamella::Welcome</name>
    <message>
        <source>

This model has no chat template, so it continues the text that you give it.</source>
        <translation>

此模型没有对话模板，因此它会续写你给出的文本。</translation>
    </message>
    <message>
        <source>%1 parameters
%2 layers · %3 heads · %4 KV heads</source>
        <translation>%1 个参数
%2 层 · %3 个头 · %4 个 KV 头</translation>
    </message>
    <message>
        <source>Try a prompt, then click any word of the reply</source>
        <translation>试一条提示词，再点击回复中的任意一个词</translation>
    </message>
</context>
<context>
    <name>lamella::WhyHeader</name>
    <message>
        <source>→  why</source>
        <translation>→  为什么是</translation>
    </message>
    <message>
        <source>and not</source>
        <translation>而不是</translation>
    </message>
    <message>
        <source>Choose the token to explain</source>
        <translation>选择要解释的词元</translation>
    </message>
    <message>
        <source>Explain its lead over another token</source>
        <translation>解释它为何领先另一个词元</translation>
    </message>
    <message>
        <source>Previous token (Left)</source>
        <translation>上一个词元（←）</translation>
    </message>
    <message>
        <source>Next token (Right)</source>
        <translation>下一个词元（→）</translation>
    </message>
    <message>
        <source>Reading token %1</source>
        <translation>读入词元 %1</translation>
    </message>
    <message>
        <source>another token</source>
        <translation>其他词元</translation>
    </message>
</context>
<context>
    <name>lamella::WhyPage</name>
    <message>
        <source>Attribution</source>
        <translation>归因</translation>
    </message>
    <message>
        <source>Which parts pushed it?</source>
        <translation>哪些部件推动了它？</translation>
    </message>
    <message>
        <source>Logit lens</source>
        <translation>Logit 透镜</translation>
    </message>
    <message>
        <source>When was it decided?</source>
        <translation>它是何时定下的？</translation>
    </message>
    <message>
        <source>Flow</source>
        <translation>信息流</translation>
    </message>
    <message>
        <source>Where did it come from?</source>
        <translation>它从哪里来？</translation>
    </message>
    <message>
        <source>Head finder</source>
        <translation>头的类型</translation>
    </message>
    <message>
        <source>What kinds of head are there?</source>
        <translation>有哪些类型的头？</translation>
    </message>
    <message>
        <source>Change</source>
        <translation>干预</translation>
    </message>
    <message>
        <source>What if the model were different?</source>
        <translation>如果模型不同会怎样？</translation>
    </message>
    <message>
        <source>Patching</source>
        <translation>激活修补</translation>
    </message>
    <message>
        <source>Which values carry the answer?</source>
        <translation>哪些数值携带了答案？</translation>
    </message>
</context>
<context>
    <name>lamella::WhyState</name>
    <message>
        <source>the lead of %1 over %2</source>
        <translation>%1 对 %2 的领先量</translation>
    </message>
    <message>
        <source>the logit of %1</source>
        <translation>%1 的 logit</translation>
    </message>
</context>
</TS>
