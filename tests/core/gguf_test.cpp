#include "tiny_models.h"

#include "support/suite.h"

#include <QElapsedTimer>

#include <optional>

using namespace lamella;

class GgufTest : public QObject {
    Q_OBJECT

    std::optional<test::TextFolder> folder_;

    std::filesystem::path save(const std::string& bytes) const { return folder_->write("tiny.gguf", bytes); }
    std::shared_ptr<const Model> open(const test::TinyGguf& file) const {
        return Model::open(save(file.bytes()));
    }
    std::shared_ptr<const Model> openWith(const test::GgufKeys& changes) const {
        return open(test::TinyGguf().with(changes));
    }

private slots:
    void init() { folder_.emplace(); }

    void bothVersionsOpenUnderAnyNameAndAlignment() {
        test::TinyGguf file = test::TinyGguf().with({{"general.alignment", 256}, {"general.name", "Inner"}});
        file.alignment = 256;
        for (const std::uint32_t version : {2, 3}) {
            file.version = version;
            const auto model = Model::open(folder_->write("blob", file.bytes()));
            QCOMPARE(model->name, "Inner");
            QCOMPARE(model->readRow({WeightRole::Down}, 1)[2], 66.0F);
        }
        QCOMPARE(Model::open(folder_->path())->folder, folder_->path() / "blob");
        QCOMPARE(open(file)->name, "tiny");
        folder_->write("mmproj-f16.gguf", "GGUF");
        LAMELLA_VERIFY_ERROR(Model::open(folder_->path()), "holds 2 GGUF models: blob, tiny.gguf");
    }

    void onlyLlamasQueriesAndKeysArePermuted() {
        for (const std::string architecture : {"llama", "qwen2"}) {
            test::TinyGguf file(architecture);
            file.tensors.insert({{"blk.0.attn_q.bias", {{32}}},
                                 {"blk.0.attn_k.bias", {{16}}},
                                 {"blk.0.attn_v.bias", {{16}}}});
            const auto model = open(file);
            const float second = architecture == "llama" ? 2 : 1;
            QCOMPARE(model->readRow({WeightRole::Query}, 17)[0], (16 + second) * 32);
            QCOMPARE(model->readRow({WeightRole::Key}, 1)[0], second * 32);
            QCOMPARE(model->readRow({WeightRole::KeyBias})[1], second);
            QCOMPARE(model->readRow({WeightRole::Value}, 1)[0], 32.0F);
        }
    }

    void ropeFreqsAreDivisorsAndNoParameters() {
        test::TinyGguf file;
        const ModelSpec plain = open(file)->spec;
        file.tensors["rope_freqs.weight"] = {{8}, 0, {1, 1, 1, 1, 2, 8, 8, 8}};
        const ModelSpec scaled = open(file)->spec;
        QCOMPARE(rotaryFrequencies(scaled)[3], rotaryFrequencies(plain)[3]);
        QCOMPARE(rotaryFrequencies(scaled)[5], rotaryFrequencies(plain)[5] / 8);
        QCOMPARE(parameterCount(scaled), parameterCount(plain));
        file.tensors["rope_freqs.weight"].values[0] = 0;
        LAMELLA_VERIFY_ERROR(open(file), "RoPE");
    }

    void aLlama31WithoutItsDivisorsIsRefused() {
        test::TinyGguf file =
            test::TinyGguf().with({{"llama.context_length", 131072}, {"llama.rope.freq_base", 5e5}});
        file.tensors["token_embd.weight"] = {{128256, 1}};
        LAMELLA_VERIFY_ERROR(open(file), "rope_freqs.weight");
    }

    void linearScalingIsReadInBothSpellings() {
        QCOMPARE(openWith({{"llama.rope.scale_linear", 4.0}})->spec.ropeScaling.factor, 4.0);
        QCOMPARE(openWith({{"llama.rope.scaling.factor", 2.0}})->spec.ropeScaling.factor, 2.0);
    }

    void noOutputTensorMeansTied() {
        test::TinyGguf file;
        QVERIFY(open(file)->spec.tiedEmbeddings);
        file.tensors["output.weight"] = {{262, 32}};
        QVERIFY(!open(file)->spec.tiedEmbeddings);
    }

    void theFirstMistralGetsTheWindowThatItsFileOmits() {
        test::TinyGguf file = test::TinyGguf().with({{"llama.block_count", 32},
                                                     {"llama.embedding_length", 4096},
                                                     {"llama.feed_forward_length", 14336},
                                                     {"llama.attention.head_count", 32},
                                                     {"llama.attention.head_count_kv", 8},
                                                     {"llama.context_length", 32768}});
        const auto shapeAt = [&](double base) {
            return ModelSource::open(save(file.with({{"llama.rope.freq_base", base}}).bytes()))->shape();
        };
        QCOMPARE(shapeAt(1e4).spec.slidingWindow, 4096U);
        QVERIFY(shapeAt(1e4).defaulted.contains("llama.attention.sliding_window"));
        QCOMPARE(shapeAt(1e6).spec.slidingWindow, 0U);
    }

    void endTokensTemplateSamplingAndFormatComeFromTheHeader() {
        QCOMPARE(openWith({})->sampling.temperature, 0.0F);
        const auto model = openWith(
            {{"general.sampling.temp", 0.6}, {"general.sampling.top_k", 20}, {"general.file_type", 15}});
        QCOMPARE(model->endTokens, Tokens({2, 3}));
        QCOMPARE(model->sampling.temperature, 0.6F);
        QCOMPARE(model->sampling.topK, 20U);
        QCOMPARE(model->formatName(), "Q4_K_M");
        QCOMPARE(model->chatPrompt(std::vector<Message>{{"user", "a"}}).text, "<s>[user]a</s>");
    }

    void aThinkingModelIsGreedyOnlyIfItsFileSaysSo() {
        const char* thinks = "{{ messages[0].content.split('</think>')[-1] }}";
        const Sampling unstated = openWith({{"tokenizer.chat_template", thinks}})->sampling;
        QCOMPARE(std::pair(unstated.temperature, unstated.topP), std::pair(0.6F, 0.95F));
        const Sampling stated =
            openWith({{"tokenizer.chat_template", thinks}, {"general.sampling.temp", 0.0}})->sampling;
        QCOMPARE(std::pair(stated.temperature, stated.topP), std::pair(0.0F, 1.0F));
    }

    void aVocabularyAloneTokenizes() {
        test::TinyGguf file;
        file.tensors.clear();
        QCOMPARE(ModelSource::open(save(file.bytes()))->tokenizer().encode("a"), Tokens({5, 6 + 'a'}));
        LAMELLA_VERIFY_ERROR(open(file), "a vocabulary and no weights");
    }

    void aSplitModelOpensFromAnyShardOrItsFolder() {
        const std::vector<std::string> shards = test::TinyGguf().split(3);
        const auto first = folder_->write("m-00001-of-00003.gguf", shards[0]);
        const auto second = folder_->write("m-00002-of-00003.gguf", shards[1]);
        LAMELLA_VERIFY_ERROR(Model::open(second), "missing m-00003-of-00003.gguf");
        folder_->write("m-00003-of-00003.gguf", shards[1]);
        LAMELLA_VERIFY_ERROR(Model::open(first), "m-00003-of-00003.gguf: is not shard 3");
        folder_->write("m-00003-of-00003.gguf", shards[2]);
        for (const auto& path : {first, second, folder_->path()}) {
            const auto model = Model::open(path);
            QCOMPARE(model->name, "m");
            QCOMPARE(model->folder, first);
            QCOMPARE(model->weights.size(), 11U);
        }
        LAMELLA_VERIFY_ERROR(Model::open(save(shards[1])), "-00002-of-00003.gguf");
    }

    void whatWouldBeComputedWronglyIsRefusedByName() {
        const std::vector<std::tuple<std::string, test::GgufValue, const char*>> cases{
            {"general.architecture", "gemma3", "gemma3"},
            {"general.type", "adapter", "adapter"},
            {"llama.context_length", 2'000'000'000, "context length is 2000000000"},
            {"llama.expert_count", 8, "8 experts"},
            {"llama.rope.scaling.type", "longrope", "longrope"},
            {"llama.rope.dimension_count", 8, "partial RoPE"},
            {"llama.attention.value_length", 8, "different sizes"},
            {"llama.attention.causal", false, "looks ahead"},
            {"llama.logit_scale", 0.5, "llama.logit_scale"},
            {"llama.attention.head_count_kv", 2, "blk.0.attn_k.weight in the shape"},
            {"llama.block_count", 2, "has no tensor blk.1."},
            {"llama.block_count", "one", "llama.block_count"},
            {"tokenizer.ggml.model", "bert", "bert"}};
        for (const auto& [key, value, named] : cases) {
            const test::GgufKeys changes{{key, value}};
            LAMELLA_VERIFY_ERROR(openWith(changes), named);
            LAMELLA_VERIFY_ERROR(openWith(changes), "tiny.gguf");
        }
        test::TinyGguf file;
        file.tensors["blk.0.attn_output.bias"] = {{32}};
        LAMELLA_VERIFY_ERROR(open(file), "holds blk.0.attn_output.bias");
        file.tensors["blk.0.ffn_up.weight"].ggufType = 16;
        LAMELLA_VERIFY_ERROR(open(file), "stores blk.0.ffn_up.weight as IQ2_XXS");
        file.tensors["blk.0.ffn_up.weight"].ggufType = 12;
        LAMELLA_VERIFY_ERROR(open(file), "not whole blocks of Q4_K");
    }

    void aBrokenFileIsExplainedAtOnce() {
        const std::string good = test::TinyGguf().bytes();
        const auto patched = [&](std::size_t at, auto value) {
            return std::string(good).replace(at, sizeof value, test::bytesOfValue(value));
        };
        const std::size_t firstSize = good.find("blk.0.attn_k.weight") + 23;
        const auto withKey = [](const test::GgufValue& value) {
            return test::TinyGguf().with({{"a", value}}).bytes();
        };
        const std::vector<std::pair<std::string, QString>> cases{
            {"", "is empty"},
            {"<html>", "is not a GGUF file"},
            {"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
            {good.substr(0, 1000), "is cut short"},
            {good.substr(0, good.size() / 2), QString("asks for at least %1.").arg(good.size())},
            {patched(4, 1), "version 1"},
            {patched(4, 0x03000000), "big-endian"},
            {patched(8, UINT64_MAX), "tensors, and the limit"},
            {patched(16, UINT64_MAX), "keys, and the limit"},
            {patched(24, UINT64_MAX), "limit of 100 MB"},
            {patched(firstSize, UINT64_MAX), "impossible size"},
            {patched(firstSize + 20, UINT64_MAX - 31), "out of place"},
            {patched(firstSize + 20, std::uint64_t{32}), "out of place"},
            {withKey(test::GgufValue::list(8, 1UL << 60U, "")), "entries in a list"},
            {withKey(test::GgufValue::list(9, 1, "")), "list of lists"},
            {test::TinyGguf().with({{"general.alignment", 0}}).bytes(), "alignment"}};
        QElapsedTimer timer;
        timer.start();
        for (const auto& [bytes, named] : cases) {
            const std::filesystem::path file = save(bytes);
            LAMELLA_VERIFY_ERROR(Model::open(file), named);
            LAMELLA_VERIFY_ERROR(Model::open(file), "tiny.gguf");
            QVERIFY(timer.restart() < 1000);
        }
    }

    void aFileWithNoTokenizerOpensForIds() {
        test::TinyGguf bare;
        std::erase_if(bare.keys, [](const auto& key) { return key.first.starts_with("tokenizer."); });
        for (const test::TinyGguf& file : {bare, bare.with({{"tokenizer.ggml.model", "no_vocab"}})}) {
            LAMELLA_VERIFY_ERROR(Model::open(save(file.bytes())), "holds no tokenizer");
            const auto model = Model::open(save(file.bytes()), {}, TokenizerNeed::Optional);
            QCOMPARE(model->spec.vocab, 262U);
            QCOMPARE(model->tokenizer.displayPiece(7), "<id 7>");
            LAMELLA_VERIFY_ERROR(model->tokenizer.encode("a"), "no tokenizer");
        }
    }

    void aMutatedHeaderOpensOrIsAnError() {
        test::TinyGguf file;
        const std::string whole = file.bytes();
        const auto saving = [&](const std::string& bytes) { return save(bytes); };
        const int refused = test::openMutations(whole, whole.find("token_embd.weight") + 50, 600, saving);
        QVERIFY(refused > 100 && refused < 600);
        // Without the vocabulary, which is most of the header, the changes fall on counts, types and sizes.
        std::erase_if(file.keys, [](const auto& entry) { return entry.first.starts_with("tokenizer"); });
        const std::string bare = file.bytes();
        QCOMPARE(test::openMutations(bare, bare.find("token_embd.weight") + 50, 1000, saving), 1000);
    }
};

LAMELLA_SUITE(GgufTest);
#include "gguf_test.moc"
