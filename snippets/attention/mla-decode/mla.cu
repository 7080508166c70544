// MLA decoding in absorbed form, for sm_90a: O = softmax(scale * Q C^T) C[:, :512], in BF16.
// Q is [sequences, queries, heads, 576], the cache C [pages, 64, 576], and O is as Q with 512.
// The queries are a sequence's newest tokens, under a causal mask. One that sees none gives zeros.
//
// Sequence s has lengths[s] tokens in the pages page_ids[page_starts[s] : page_starts[s + 1]].
// Entries past its length are never read, so a block table that is `width` wide works as it is,
// with page_starts[s] = s * width. A length is cut to what the sequence's entries hold.
//
// page_ids has `table_entries` entries in all, and the cache `cache_pages` pages.
// `expected_tokens` is about the sum of the lengths, and affects only the speed. The workspace has
// mla_workspace_bytes(), with any contents.
#include <algorithm>
#include <cfloat>

#include "aligned.cuh"
#include "cluster_launch.cuh"
#include "grid.cuh"
#include "merge.cuh"
#include "narrow.cuh"
#include "wide.cuh"

#ifndef MULTICAST
#define MULTICAST 1
#endif
#ifndef NARROW_TILES
#define NARROW_TILES 1
#endif

constexpr int kMostRows = 4096;
constexpr int kMostSms = 144;

struct Workspace {
  static constexpr int kPartRows = 2 * kMostSms * wide::kRows;
  uint4 parts[kPartRows][kRowChunks];
  RowNote notes[kPartRows];
  Team teams[2 * kMostRows / 16];
};

// region: tile
// A narrow tile reads each page more often, but leaves fewer workers to share a sequence, and so
// less to merge. That pays while each worker has only a few pages.
inline int choose_tile_height(int rows, int64_t pages, int sms) {
  constexpr int kFewPages = 5;
  for (const int height : {16, 32})
    if (rows <= height || pages * ceil_div(rows, height) <= kFewPages * sms) return height;
  return wide::kRows;
}
// endregion: tile

template <typename Shared>
cudaError_t launch_pieces(void (*kernel)(Parameters), dim3 blocks, int threads, int cluster,
                          const Parameters& p, cudaStream_t stream) {
  RETURN_IF_ERROR(
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared)));
  return launch_dependent(kernel, {blocks, dim3(threads), dim3(cluster), sizeof(Shared)}, stream,
                          p);
}

template <int kRows>
cudaError_t launch_narrow(dim3 blocks, const Parameters& p, cudaStream_t stream) {
  using namespace narrow;
  return launch_pieces<Shared<kRows>>(mla_decode_narrow<kRows>, blocks, kThreads, 1, p, stream);
}

inline cudaError_t launch_wide(dim3 blocks, const Parameters& p, cudaStream_t stream) {
  using namespace wide;
  return MULTICAST && blocks.x % 2 == 0
             ? launch_pieces<Shared>(mla_decode_wide<2>, blocks, kThreads, 2, p, stream)
             : launch_pieces<Shared>(mla_decode_wide<1>, blocks, kThreads, 1, p, stream);
}

extern "C" int64_t mla_workspace_bytes() { return sizeof(Workspace); }

extern "C" cudaError_t mla_decode(const __nv_bfloat16* q, const __nv_bfloat16* cache,
                                  const int* page_ids, const int* page_starts, const int* lengths,
                                  __nv_bfloat16* o, void* workspace, int64_t workspace_bytes,
                                  int64_t sequences, int64_t queries, int64_t heads,
                                  int64_t cache_pages, int64_t table_entries,
                                  int64_t expected_tokens, float scale, cudaStream_t stream) {
  REQUIRE(sequences > 0 && queries > 0 && heads > 0 && cache_pages > 0 && table_entries >= 0,
          "sizes must be positive");
  REQUIRE(scale > 1e-30f && scale < FLT_MAX / 2, "the scale must be positive and finite");
  REQUIRE(queries <= kMostRows / heads, "at most 4096 heads in all of a sequence's queries");
  REQUIRE(sequences <= 1 << 20 && table_entries <= 1 << 29,
          "at most 2^20 sequences and 2^29 entries, since the shares are counted in 32 bits");
  REQUIRE(cache_pages <= INT32_MAX / kBands, "TMA's coordinates have 32 bits");
  REQUIRE(aligned_for<uint4>(o, workspace), "O and the workspace must be aligned to 16 bytes");
  REQUIRE(workspace_bytes >= mla_workspace_bytes(), "the workspace is too small");
  int sms;
  RETURN_IF_ERROR(get_sm_count(&sms));
  sms = std::min(sms, kMostSms);
  const int rows = queries * heads;
  const int64_t pages = std::clamp<int64_t>(expected_tokens / kPageTokens, sequences, INT32_MAX);
  const int height = NARROW_TILES ? choose_tile_height(rows, pages, sms) : wide::kRows;
  const int tiles = ceil_div(rows, height);
  const dim3 blocks(tiles, std::max(sms / tiles, 1));

  auto& scratch = *static_cast<Workspace*>(workspace);
  Parameters p = {.cache = cache,
                  .page_ids = page_ids,
                  .o = reinterpret_cast<uint4*>(o),
                  .teams = scratch.teams,
                  .parts = scratch.parts[0],
                  .notes = scratch.notes,
                  .batch = {page_starts, lengths, static_cast<int>(sequences)},
                  .costs = height == wide::kRows ? wide::kCosts : narrow::kCosts,
                  .heads = static_cast<int>(heads),
                  .queries = static_cast<int>(queries),
                  .rows = rows,
                  .table_entries = static_cast<uint32_t>(table_entries),
                  .cache_pages = static_cast<uint32_t>(cache_pages),
                  .scale_log2 = scale * 1.44269504f};
  RETURN_IF_ERROR(make_cache_map(&p.cache_map, cache, cache_pages));
  RETURN_IF_ERROR(make_query_map(&p.query_map, q, sequences, rows, height));
  RETURN_IF_ERROR(height == 16   ? launch_narrow<16>(blocks, p, stream)
                  : height == 32 ? launch_narrow<32>(blocks, p, stream)
                                 : launch_wide(blocks, p, stream));
  return launch_dependent(mla_decode_merge, {blocks, dim3(kMergeThreads)}, stream, p, Tile{height});
}
