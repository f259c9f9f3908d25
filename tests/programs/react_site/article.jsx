import { useEffect, useState } from "react";
import { useParams } from "react-router-dom";

export default function Article() {
  const { number } = useParams();
  const [paragraphs, setParagraphs] = useState([]);
  useEffect(() => {
    fetch("/api/article", { method: "POST", body: number }).then((answer) => answer.json()).then(setParagraphs);
  }, [number]);
  return <article>{paragraphs.map((text, key) => <p key={key}>{text}</p>)}</article>;
}
