#include "first_run/walk_stops.h"

#include "analysis/attribution.h"
#include "analysis/memory/running_cache.h"
#include "analysis/presets.h"
#include "analysis/statistics.h"
#include "block/prediction_text.h"
#include "widgets/figures.h"
#include "widgets/token_text.h"

namespace lamella {
namespace {

QString quotedIn(const WalkScene& scene, TokenId token) {
    return quotedToken(scene.inspection.model->tokenizer, token);
}

QString walkFigure(double value) {
    return QString::number(value, 'f', 2);
}

QString tellOfToken(const WalkScene& scene) {
    const Candidate predicted = predictionOf(scene.inspection).token;
    return QObject::tr(
               "The model reads %1, which is outlined, and gives the next token %2 a probability of %3. "
               "Let us follow that one pass. You can click any other word as we go.")
        .arg(quotedIn(scene, scene.inspection.trace.token), quotedIn(scene, predicted.id),
             percentText(predicted.probability));
}

QString tellOfStream(const WalkScene& scene) {
    const ModelSpec& spec = scene.inspection.model->spec;
    return QObject::tr(
               "Inside, %1 is a vector of %2 numbers, and each of %3 layers adds to it. It enters layer %4 "
               "with a length of %5. Hover over a strip to read a value.")
        .arg(quotedIn(scene, scene.inspection.trace.token), countText(spec.hidden), countText(spec.layers),
             countText(scene.layer),
             walkFigure(lengthOf(scene.inspection.trace.at(Tap::ResidualIn, scene.layer).values)));
}

QString tellOfProjections(const WalkScene& scene) {
    const ModelSpec& spec = scene.inspection.model->spec;
    return QObject::tr(
               "Three matrices turn the vector into queries (%1), keys (%2) and values (%2), of %3 numbers "
               "each. A query is used once. Keys and values go into the cache, for later tokens to read.")
        .arg(countText(spec.heads), countText(spec.kvHeads), countText(spec.headDim));
}

QString tellOfAttention(const WalkScene& scene) {
    const std::span<const float> pattern =
        scene.inspection.trace.at(Tap::Pattern, scene.layer).row(scene.head);
    const std::uint32_t source = strongest(pattern, 1).front();
    return QObject::tr("Head %1 scores its query against the keys of the %2 tokens so far. It puts %3 of its "
                       "attention on %4, at position %5, and fetches that share of its value.")
        .arg(countText(scene.head), countText(pattern.size()), percentText(pattern[source]),
             quotedIn(scene, scene.inspection.tokens.at(source)), countText(source));
}

QString tellOfFeedForward(const WalkScene& scene) {
    const std::span<const float> neurons = scene.inspection.trace.at(Tap::Activation, scene.layer).values;
    const std::uint32_t neuron = strongest(neurons, 1).front();
    return QObject::tr(
               "The FFN sees this token alone. Each of its %1 neurons has a gate that decides how much it "
               "adds to the vector. The strongest here is neuron %2, at %3.")
        .arg(countText(neurons.size()), QString::number(neuron), walkFigure(neurons[neuron]));
}

QString tellOfSum(const WalkScene& scene) {
    const TokenId predicted = predictionOf(scene.inspection).token.id;
    const Attribution pushes =
        attribute(*scene.inspection.model, scene.inspection.trace, {predicted}, scene.inspection.probes);
    return QObject::tr(
               "After the last layer, the vector gives each token a score, its logit. Of the %1 that %2 "
               "gets, this layer’s attention adds %3 and its FFN %4.")
        .arg(walkFigure(scene.inspection.trace.at(Tap::Logits).values[predicted]), quotedIn(scene, predicted),
             walkFigure(pushes.attention.at(scene.layer)), walkFigure(pushes.feedForward.at(scene.layer)));
}

QString tellOfCache(const WalkScene& scene) {
    const CacheShape& cache = scene.open.cache;
    const RunningCache running = runningCache(cache, scene.open.context, scene.cachedTokens);
    return QObject::tr(
               "Every token leaves a key and a value in every layer: 2 × %1 layers × %2 KV heads × %3 "
               "numbers, which in %4 is %5. The %6 cached tokens of this chat take %7.")
        .arg(countText(cache.layers), countText(cache.kvHeads), countText(cache.headDim),
             QString::fromStdString(std::string(nameOf(cache.type))), bytesText(running.bytesPerToken),
             countText(running.tokens), bytesText(running.usedBytes));
}

QString tellOfFormula(const WalkScene& scene) {
    const auto fullBytes = [](const CacheShape& cache, std::uint32_t context) {
        return bytesText(runningCache(cache, context, context).usedBytes);
    };
    const Preset& large = findPreset("llama3.1-8b");
    const ModelSpec& spec = large.spec;
    const CacheShape largeCache{spec.layers, spec.kvHeads, spec.headDim, DType::F16,
                                scene.open.cache.pageTokens};
    return QObject::tr(
               "A full context of %1 tokens takes %2. For %3 in f16, the same product is %4 a token and %5 "
               "at %6 tokens, for each chat. Move a slider to see what fits.")
        .arg(countText(scene.open.context), fullBytes(scene.open.cache, scene.open.context),
             QString::fromStdString(large.name), bytesText(largeCache.bytesPerToken()),
             fullBytes(largeCache, spec.trainedContext), countText(spec.trainedContext));
}

QString tellOfWhatIsNext(const WalkScene& /*scene*/) {
    return QObject::tr("The Why page ranks the heads behind a word, and lets you switch one off. The Guide "
                       "answers common questions on live views, and the Library has real models.");
}

} // namespace

std::vector<WalkStop> walkStops() {
    return {
        {QObject::tr("One token"), "block", "transcript", std::nullopt, tellOfToken},
        {QObject::tr("The residual stream"), "block", "blockDiagram", Step::Input, tellOfStream},
        {QObject::tr("Queries, keys and values"), "block", "blockDetail", Step::Projections,
         tellOfProjections},
        {QObject::tr("Attention"), "block", "blockDetail", Step::Attention, tellOfAttention},
        {QObject::tr("The feed-forward network"), "block", "blockDetail", Step::FeedForward,
         tellOfFeedForward},
        {QObject::tr("What the block added"), "block", "blockDetail", Step::FeedForwardSum, tellOfSum},
        {QObject::tr("What the token leaves behind"), "memory", "runningCache", std::nullopt, tellOfCache},
        {QObject::tr("The cache arithmetic"), "memory", "formula", std::nullopt, tellOfFormula},
        {QObject::tr("Where to go next"), "why", "why", Step::Attention, tellOfWhatIsNext},
    };
}

} // namespace lamella
