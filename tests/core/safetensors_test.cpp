#include "tiny_models.h"

#include "base/files.h"
#include "support/suite.h"

#include <optional>

using namespace lamella;

class SafetensorsTest : public QObject {
    Q_OBJECT

    std::optional<test::TinyFolder> folder_;

    std::filesystem::path weightsFile() const { return folder_->path() / "model.safetensors"; }

private slots:
    void init() { folder_.emplace(); }

    void typesComeFromTheTensors() {
        for (const char* changes : {"{}", R"({"torch_dtype": "float16"})", R"({"dtype": "bfloat16"})"}) {
            folder_->configure(changes);
            QCOMPARE(folder_->open()->formatName(), "F32");
        }
    }

    void tyingFollowsTheFlag() {
        folder_->configure(R"({"tie_word_embeddings": false})");
        LAMELLA_VERIFY_ERROR(folder_->open(), "has no tensor lm_head.weight");
        folder_->tensors["lm_head.weight"] = {{262, 32}, 0, std::vector(262UL * 32, -1.0F)};
        folder_->save(folder_->tensors);
        const std::uint64_t untied = parameterCount(folder_->open()->spec);
        QCOMPARE(folder_->open()->readRow({WeightRole::Unembedding})[5], -1.0F);
        folder_->configure("{}");
        QCOMPARE(folder_->open()->readRow({WeightRole::Unembedding})[5], 5.0F);
        QCOMPARE(parameterCount(folder_->open()->spec), untied - 262UL * 32);
    }

    void theConfigurationIsCheckedAgainstTheShapes() {
        folder_->configure(R"({"num_key_value_heads": 2})");
        LAMELLA_VERIFY_ERROR(folder_->open(),
                             "k_proj.weight in the shape [16, 32], where config.json implies [32, 32]");
    }

    void savedBuffersAreIgnoredAndOtherTensorsAreNot() {
        folder_->tensors["model.layers.0.self_attn.rotary_emb.inv_freq"] = {{8}};
        folder_->tensors["rope.freqs"] = {{8}};
        folder_->save(folder_->tensors);
        QCOMPARE(folder_->open()->weights.size(), 11U);
        folder_->tensors["model.layers.0.self_attn.o_proj.bias"] = {{32}};
        folder_->save(folder_->tensors);
        LAMELLA_VERIFY_ERROR(folder_->open(), "o_proj.bias");
    }

    void endTokensAreTheUnionOfTheFiles() {
        folder_->configure(R"({"eos_token_id": 1})");
        folder_->write("generation_config.json", R"({"eos_token_id": [2, 3]})");
        folder_->write("tokenizer_config.json", R"({"eos_token": {"content": "<|end|>"}})");
        QCOMPARE(folder_->open()->endTokens, Tokens({1, 2, 3, 256}));
        folder_->write("generation_config.json", R"({"eos_token_id": -1, "top_k": -1})");
        QCOMPARE(folder_->open()->endTokens, Tokens({1, 256}));
        QCOMPARE(folder_->open()->sampling.topK, 0U);
    }

    void onlyTheIndexsShardsAreRead() {
        folder_->save({{"tok_embeddings.weight", {{4}}}}, "consolidated.safetensors");
        folder_->write("model.safetensors.index.json",
                       R"({"weight_map": {"a": "1.safetensors", "b": "2.safetensors"}})");
        QCOMPARE(folder_->open()->weights.size(), 11U); // A stale index gives way to the single file.
        std::filesystem::remove(weightsFile());
        const auto norm = folder_->tensors.extract("model.norm.weight");
        folder_->save(folder_->tensors, "1.safetensors");
        LAMELLA_VERIFY_ERROR(folder_->open(), "2.safetensors: is missing");
        folder_->save({{norm.key(), norm.mapped()}}, "2.safetensors");
        QCOMPARE(folder_->open()->weights.size(), 11U);
        folder_->write("model.safetensors.index.json", R"({"weight_map": {"a": "../1.safetensors"}})");
        LAMELLA_VERIFY_ERROR(folder_->open(), "its own folder");
    }

    void shardsWithNoIndexAreToldSo() {
        std::filesystem::rename(weightsFile(), folder_->path() / "model-00001-of-00001.safetensors");
        LAMELLA_VERIFY_ERROR(folder_->open(), "model.safetensors.index.json: is missing");
    }

    void anLfsPointerIsExplained() {
        for (const char* name : {"tokenizer.json", "model.safetensors"}) {
            folder_->write(name, "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n");
            LAMELLA_VERIFY_ERROR(folder_->open(), QString(name) + ": is a Git LFS pointer");
        }
    }

    void aTruncatedFileIsToldBothSizes() {
        const std::uintmax_t size = std::filesystem::file_size(weightsFile());
        std::filesystem::resize_file(weightsFile(), size - 1);
        LAMELLA_VERIFY_ERROR(
            folder_->open(),
            QString("has %1 bytes, and its header asks for at least %2").arg(size - 1).arg(size));
        folder_->write("model.safetensors", test::bytesOfValue(UINT64_MAX) + "{}");
        LAMELLA_VERIFY_ERROR(folder_->open(), "the limit is 100 MB");
    }

    void aMutatedHeaderOpensOrIsAnError() {
        const std::string original = readFile(weightsFile());
        const int refused =
            test::openMutations(original, original.find("}}"), 1000, [&](const std::string& bytes) {
                return folder_->write("model.safetensors", bytes).parent_path();
            });
        QVERIFY(refused > 500);
    }
};

LAMELLA_SUITE(SafetensorsTest);
#include "safetensors_test.moc"
