#include "analysis/memory/memory_outlook.h"
#include "analysis/memory/remedies.h"
#include "analysis/memory/scenario_file.h"
#include "conversation/chat_file.h"
#include "conversation/compose.h"
#include "conversation/edit_file.h"
#include "conversation/export.h"
#include "conversation/markdown.h"
#include "fuzz/targets/promises.h"

// The files that Lamella writes itself.
namespace lamella::fuzz {
namespace {

void checkMarkdown(std::string_view text) {
    for (const TextBlock& block : parseMarkdown(text, {0, text.size()})) {
        for (const TextRun& run : block.runs) {
            require(run.offset < text.size(), "a run of Markdown lies in its source");
            require(!run.isVerbatim || text.substr(run.offset).starts_with(run.text), "a verbatim run is so");
        }
    }
}

/// The parts are a chat, a reply's Markdown, a list of edits and a list of messages.
void readChat(const Parts& parts, const std::filesystem::path& scratch) {
    checkMarkdown(parts(1));
    attempt([&] {
        const ModelEdits edits = parseEdits(parts(2), "edits.json");
        insist("saved edits open", [&] {
            require(parseEdits(serialiseEdits(edits), "edits.json") == edits,
                    "edits open as they were saved");
        });
        checkEdits(edits, sampleModel()->spec);
    });
    place(scratch / "messages.json", parts(3));
    attempt([&] { readMessages(scratch / "messages.json"); });

    ChatRecord record = parseChat(parts(0), "chat.json");
    require(isStoredChat(parts(0)), "a chat that opens is known for one");
    if (record.unsupported.empty()) {
        checkSaving(record);
    }
    exportMessages(record);
    record.current = record.newestAfter(record.siblingsOf(*record.current).front());
    checkTranscript(
        record.transcript(record.belongsTo(*sampleModel(), record.model) ? sampleModel() : nullptr));
    record.messages[*record.current].message.content += parts(1);
    exportMarkdown(record);
}

Parts chatSeed(bool isCompletion) {
    const ModelEdits edits{headEdit(3, 1),     neuronEdit(0, 7, -1.5F), feedForwardEdit(1),
                           layerEdit(2, 0.7F), hidingEdit({2, 5}),      steeringEdit(1, "owl", "fig", 2),
                           windowEdit(16, 4)};
    ChatRecord record{.created = 1'800'000'000, .isCompletion = isCompletion, .settings = {.seed = 9}};
    const auto reply = [&](const std::vector<Message>& messages, std::size_t shared) {
        Transcript next = awaitingReply(record.transcript(sampleModel()), messages, "");
        next.append(300, 0.25F);
        next.spellLastMessage(true);
        next.notes.back().writing = {
            .ending = Ending::Stopped, .tokensPerSecond = 12.5F, .edits = {edits[0]}};
        record.addBranch(next, shared);
        return next.messages;
    };
    std::vector<Message> messages = reply({{"user", "é"}}, 0);
    messages.push_back({"user", "Sort"});
    reply(messages, 2);
    if (!isCompletion) {
        reply(messages, 3);
        record.edits = {edits[1]};
    }
    return {serialiseChat(record),
            "# A *b* **c**\n> 1. `d` [e](f) ![g](h) <i> &amp;\n\n| j | k |\n| - | - |\n| ~~l~~ | \\* |\n\n"
            "- ```sh\n  \tm\n---\n    n\n",
            serialiseEdits(edits), exportMessages(record)};
}

void readScenarios(const Parts& parts, const std::filesystem::path&) {
    const std::vector<Scenario> scenarios = scenariosFromText(parts(0));
    const std::string saved = scenariosToText(scenarios);
    insist("saved scenarios open", [&] {
        require(scenariosToText(scenariosFromText(saved)) == saved,
                "scenarios are saved as they were opened");
    });
    const Scenario& first = scenarios.front();
    first.summary();
    // A deep model's charts reach no code that a shallow one's do not, and take a hundred times as long.
    if (first.model.spec.layers <= 4) {
        const MemoryOutlook outlook = outlookFor(Sizer(first.model, first.deployment), first);
        require(outlook.footprint.totalBytes() >= outlook.footprint.kvBytesWindowed,
                "a total holds its cache");
        remediesFor(first);
    }
}

std::vector<Parts> scenarioSeeds() {
    const PlannedModel dense{.name = "Tiny",
                             .spec = {.layers = 2,
                                      .hidden = 256,
                                      .ffn = 512,
                                      .heads = 4,
                                      .kvHeads = 2,
                                      .headDim = 64,
                                      .vocab = 1000,
                                      .trainedContext = 128}};
    std::vector<Scenario> all(4, {.model = dense, .load = {.context = 100, .chats = 2}});
    all[0].model = plannedModelOf("Stored", dense.spec, weightsOf(dense.spec, DType::Q8_0), "q8_0");
    all[0].model.spec.slidingWindow = 16;
    all[0].model.spec.windowedLayers = {false, true};
    all[1].deployment = {.weightFormat = "q4_k_m", .gpus = 2, .split = GpuSplit::Layer};
    all[1].budget.bytes = 1'000'000;
    all[2].model.experts = Experts{.routed = 4, .active = 2, .shared = 1, .ffn = 256};
    all[2].model.chunks = ChunkedAttention{32, 2};
    all[2].deployment = {.weightFormat = "awq", .gpus = 2};
    all[2].useRuntime(Runtime::Vllm);
    all[3].model.spec.kvHeads = 1;
    all[3].model.latent = LatentAttention{32, 32, 16, 32};
    all[3].load.evicts = true;
    std::vector<Parts> seeds;
    seeds.reserve(all.size());
    for (const Scenario& scenario : all) {
        seeds.push_back({scenariosToText({&scenario, 1})});
    }
    return seeds;
}

} // namespace

Target chatTarget() {
    return {
        "chat",
        readChat,
        {chatSeed(false), chatSeed(true)},
        "system user assistant tool completion chat edits finished unfinished length head neuron window hide "
        "messages tools later <think> </think> ``` ~~~ ` * _ [ ]( ) ![ ]: < > | - 1. # \\ &#0; ==="};
}

Target scenariosTarget() {
    return {
        "scenarios", readScenarios, scenarioSeeds(),
        "f32 f16 bf16 fp8 q8_0 q4_0 q2_k q3_k_m q5_k_s q6_k iq4_xs iq4_nl awq gptq lamella vllm tensor layer "
        "discrete integrated software processor sliding_window windowed_layers stored_types q_norm k_bias "
        "unembedding"};
}

} // namespace lamella::fuzz
