// Between a distributed matrix and a column-major array on one process.
#ifndef DXTER_EL_SCATTER_HPP
#define DXTER_EL_SCATTER_HPP

#include "piece.hpp"

namespace El {
namespace detail {

// Only the root knows its array, so it tells the others whether to throw.
template <typename T>
void RequireArray(const T* data, Int ldim, const DistMatrix<T>& A, int root) {
  const Grid& g = A.Grid();
  Require(0 <= root && root < g.Size(), "the root is not a rank of the grid");
  int faults[] = {ldim < A.Height(), !data && A.Height() > 0 && A.Width() > 0};
  Broadcast(faults, 2, root, g.VCComm().comm);
  Require(!faults[0], "the leading dimension is less than the height");
  Require(!faults[1], "the array is null");
}

// Part of the entries of one process.
struct Panel {
  int owner;
  Int top, left, height, width;
  Progression rows, cols;  // in the whole matrix
};

// The root visits the panels of all processes, and the others their own.
template <typename T, typename Action>
void ForEachPanel(const DistMatrix<T>& A, int root, Action action) {
  constexpr Int most = 1 << 16;
  const Grid& g = A.Grid();
  for (int owner = 0; owner < g.Size(); owner++) {
    if (g.Rank() != root && g.Rank() != owner) continue;
    const Overlap rows(A.Rows().Of(g, owner), {}, A.Height()),
        cols(A.Cols().Of(g, owner), {}, A.Width());
    ForEachPair(rows, cols, [&](const Run& down, const Run& across) {
      for (Int top = 0, height; top < down.count; top += height) {
        height = std::min(most, down.count - top);
        for (Int left = 0, width; left < across.count; left += width) {
          width = std::min(most / height, across.count - left);
          action(Panel{owner,
                       down.from.shift + top,
                       across.from.shift + left,
                       height,
                       width,
                       {down.to.shift + top * down.to.stride, down.to.stride},
                       {across.to.shift + left * across.to.stride, across.to.stride}});
        }
      }
    });
  }
}

// Every process is the sender, the receiver or both, and asks only for its own end.
template <typename T, typename From, typename To>
void Pass(const Grid& g, const Panel& panel, int sender, From from, int receiver, To to) {
  const Int m = panel.height, n = panel.width;
  if (sender == receiver) return Transfer<T>(m, n, from(), to());
  Buffer<T> memory;
  const Strided<T> message{memory.Reserve(m * n), 1, m};
  Requests requests(g.VCComm().comm);
  if (g.Rank() == sender) {
    Transfer<T>(m, n, from(), message);
    requests.Send(message.data, m * n, receiver);
    requests.Wait();
    CountSent<T>(m * n);
  } else {
    requests.Receive(message.data, m * n, sender);
    requests.Wait();
    Transfer<T>(m, n, message, to());
  }
}

}  // namespace detail

// A keeps its size and alignment. All processes call this; `data` and `ldim` matter on the root
// only.
template <typename T>
void Scatter(const T* data, Int ldim, DistMatrix<T>& A, int root = 0) {
  Matrix<T>& local = A.Matrix();
  detail::RequireArray(data, ldim, A, root);
  detail::ForEachPanel(A, root, [&](const detail::Panel& p) {
    const auto from = [&] {
      return detail::Strided<const T>{data, 1, ldim}.Select(p.rows, p.cols);
    };
    const auto to = [&] {
      return detail::Strided<T>{local.Buffer(p.top, p.left), 1, local.LDim()};
    };
    detail::Pass<T>(A.Grid(), p, root, from, p.owner, to);
  });
}

template <typename T>
void Gather(const DistMatrix<T>& A, T* data, Int ldim, int root = 0) {
  const Matrix<T>& local = A.LockedMatrix();
  detail::RequireArray(data, ldim, A, root);
  detail::ForEachPanel(A, root, [&](const detail::Panel& p) {
    const auto from = [&] {
      return detail::Strided<const T>{local.LockedBuffer(p.top, p.left), 1, local.LDim()};
    };
    const auto to = [&] { return detail::Strided<T>{data, 1, ldim}.Select(p.rows, p.cols); };
    detail::Pass<T>(A.Grid(), p, p.owner, from, root, to);
  });
}

}  // namespace El

#endif
