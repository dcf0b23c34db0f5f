#pragma once

#include "block/block_page.h"
#include "shell/selection.h"
#include "widgets/canvas.h"

namespace lamella::test {

/// A model that has read a prompt and written greedily after it.
struct BlockChat {
    /// With no prompt, the model's first suggestion.
    explicit BlockChat(const std::string& name, const std::string& prompt = {}, std::uint32_t written = 2);
    BlockChat(std::shared_ptr<const Model> opened, const SessionOptions& options,
              const std::string& prompt = {}, std::uint32_t written = 2);

    std::shared_ptr<Inspection> inspect(std::uint32_t position);
    std::uint32_t lastOfPrompt() const { return promptLength - 1; }

    std::shared_ptr<const Model> model;
    Session session;
    Sequence sequence;
    Tokens tokens;
    std::uint32_t promptLength = 0;
};

/// The page in the room that a 1280x800 window leaves it, with a cache that answers at once.
struct BlockRig {
    explicit BlockRig(BlockChat& chat);

    void open(const std::shared_ptr<const Inspection>& inspection);
    Canvas& view(const QString& name) const;
    QStringList shown(const QString& name = "blockDetail") const;
    /// The first caption that is `text`.
    QRectF placeOf(const QString& text, const QString& name = "blockDetail") const;
    void click(const QString& name, QPointF point) const;
    /// The captions that are cut short or lie outside their view.
    QStringList clipped() const;

    Selection selection;
    BlockPage page{selection};
    bool answersRows = true;
};

/// Seeded weights of `type` (F32 or Q8_0) in any shape, with the sample's tokenizer and template. With
/// `paired`, Q and K are stored in GGUF's order.
std::shared_ptr<const Model> seededModel(const Model& sample, const ModelSpec& spec, DType type,
                                         bool paired = false);

/// Seeded values in the shape of Llama 3.1 405B, at position 32,767, with weights of zero.
std::shared_ptr<Inspection> largestInspection(const Model& sample);

} // namespace lamella::test
