// A site whose HTML is an empty shell: its menu, its links and its text all come from scripts.
import { lazy, Suspense, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter, Link, Route, Routes } from "react-router-dom";

const Article = lazy(() => import("./article.jsx"));

function Contents() {
  const [count, setCount] = useState(0);
  useEffect(() => void fetch("/api/count").then((answer) => answer.json()).then(setCount), []);
  const link = (_, number) => (
    <li key={number}>
      <Link to={`/artykul/${number}`}>Artykuł</Link>
    </li>
  );
  return <ul>{Array.from({ length: count }, link)}</ul>;
}

createRoot(document.getElementById("root")).render(
  <BrowserRouter>
    <nav>
      <Link to="/">Spis treści</Link>
    </nav>
    <Suspense fallback="Ładowanie…">
      <Routes>
        <Route path="/" element={<Contents />} />
        <Route path="/artykul/:number" element={<Article />} />
      </Routes>
    </Suspense>
  </BrowserRouter>,
);
