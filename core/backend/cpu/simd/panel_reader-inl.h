// Takes a panel's chunks apart, for a vector of its rows.
#if defined(LAMELLA_PANEL_READER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMELLA_PANEL_READER_INL
#undef LAMELLA_PANEL_READER_INL
#else
#define LAMELLA_PANEL_READER_INL
#endif

#include "backend/cpu/simd/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lamella::cpu::HWY_NAMESPACE {

constexpr std::size_t chunkQuads = chunkColumns / 4;

template <DType Type>
struct PanelReader {
    static constexpr Format format = formatConstant<Type>;
    static constexpr PanelLayout layout{format};
    static constexpr std::size_t groups = chunkColumns / format.groupValues;
    static constexpr std::size_t blockChunks = format.blockValues / chunkColumns;
    /// A level from a table is handed on as a code of eight bits.
    static constexpr std::uint32_t codeBits = format.zeroCode ? format.codeBits : 8;
    static constexpr std::uint32_t zeroCode = format.zeroCode.value_or(128);

    HWY_INLINE PanelReader(const std::byte* panel, std::size_t index)
        : block(panel + index / blockChunks * layout.block),
          chunk(block + layout.header + index % blockChunks * layout.chunk) {}

    /// In each lane, the codes of four neighbouring columns.
    HWY_INLINE Words codes(std::size_t quad, std::size_t row) const {
        constexpr std::uint32_t lowBits = lowBitsOf(format);
        const std::byte* words = chunk + layout.codes + 4 * row;
        Words codes = fields<lowBits, 0>(words, quad);
        if constexpr (format.codeBits != lowBits) {
            codes = codes |
                    fields<format.codeBits - lowBits, lowBits>(words + lowBits * PanelLayout::words, quad);
        }
        if constexpr (!format.zeroCode) {
            const auto table = hn::BitCast(u8, hn::LoadDup128(i8, levelTable.data())) ^ hn::Set(u8, 128);
            codes = hn::BitCast(u32, hn::TableLookupBytes(table, hn::BitCast(u8, codes)));
        }
        return codes;
    }

    HWY_INLINE Floats scale(std::size_t group, std::size_t row) const { return factor<0>(group, row); }
    HWY_INLINE Floats offset(std::size_t group, std::size_t row) const { return factor<1>(group, row); }

    const std::byte* block;
    const std::byte* chunk;

private:
    /// Moved to bit `To` of each byte.
    template <int Bits, int To>
    static HWY_INLINE Words fields(const std::byte* words, std::size_t quad) {
        constexpr std::size_t runs = 8 / Bits;
        const Words word = loadAs(u32, words + quad / runs * PanelLayout::words);
        const int from = static_cast<int>(quad % runs) * Bits;
        const Words moved = from > To   ? hn::ShiftRightSame(word, from - To)
                            : from < To ? hn::ShiftLeftSame(word, To - from)
                                        : word;
        return moved & hn::Set(u32, (((1U << Bits) - 1) << To) * 0x01010101U);
    }

    template <int Which>
    HWY_INLINE Floats factor(std::size_t group, std::size_t row) const {
        const Floats ofBlock = loadFloats<DType::F16>(block + Which * PanelLayout::halves + 2 * row);
        const std::byte* integers = chunk + group * layout.group + row;
        if constexpr (format.groupBits == 4) {
            const Integers both = loadWidened<std::uint8_t>(integers);
            return ofBlock * hn::ConvertTo(f32, hn::ShiftRight<4 * Which>(both) & hn::Set(i32, 15));
        } else if constexpr (format.groupBits == 8) {
            return ofBlock *
                   hn::ConvertTo(f32, loadWidened<std::int8_t>(integers + std::size_t{Which} * panelRows));
        } else {
            return ofBlock;
        }
    }
};

} // namespace lamella::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
